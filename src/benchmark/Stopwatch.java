import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Times programs in turns, and sums up their runs. */
final class Stopwatch {
  static final String PYTHON = "target/benchmark/venv/bin/python";

  final Path scratch = Files.createTempDirectory(Path.of("target/benchmark"), "run");
  final Map<String, String> environment = new HashMap<>();
  private final int repetitions;
  private final double allowance;

  /** A program that has used {@code allowance} seconds on a case is not repeated. */
  Stopwatch(int repetitions, double allowance) throws IOException {
    this.repetitions = repetitions;
    this.allowance = allowance;
  }

  /** Takes turns, so that a slow spell of the machine falls on all alike. */
  Map<String, List<Run>> interleave(Map<String, Callable<Run>> programs) throws Exception {
    var results = new LinkedHashMap<String, List<Run>>();
    for (int round = 0; round < Math.max(1, repetitions); round++) {
      for (var program : programs.entrySet()) {
        List<Run> runs = results.computeIfAbsent(program.getKey(), _ -> new ArrayList<>());
        if (runs.stream().mapToDouble(Run::seconds).sum() <= allowance) {
          runs.add(program.getValue().call());
        }
      }
    }
    return results;
  }

  Run run(Object... command) throws Exception {
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    Path usage = scratch.resolve("usage");
    var timed = new ArrayList<>(words("/usr/bin/time", "--format=%U %S %M", "--output=" + usage));
    timed.addAll(words(command));
    var builder =
        new ProcessBuilder(timed).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().putAll(environment);
    long start = System.nanoTime();
    int status = builder.start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != 0) {
      throw new IllegalStateException(
          String.join(" ", words(command)) + " failed:\n" + Files.readString(err));
    }
    double[] used =
        Stream.of(Files.readString(usage).strip().split(" "))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Run(seconds, used[0] + used[1], used[2] * 1024 / 1e6, Files.readString(out));
  }

  static List<String> words(Object... command) {
    return Stream.of(command)
        .flatMap(word -> word instanceof Object[] several ? Stream.of(several) : Stream.of(word))
        .map(Object::toString)
        .toList();
  }

  static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  static double percentile(List<Run> runs, int percent) {
    return runs.stream().mapToDouble(Run::seconds).sorted().toArray()[Math.ceilDiv(percent * runs.size(), 100) - 1];
  }

  /** Three cells: the number of runs, their median time, and its range. */
  static String times(List<Run> runs, String number, double unitsPerSecond) {
    var all = runs.stream().mapToDouble(run -> run.seconds() * unitsPerSecond).summaryStatistics();
    return "%d | # | # to #"
        .replace("#", number)
        .formatted(
            runs.size(), median(runs, Run::seconds) * unitsPerSecond, all.getMin(), all.getMax());
  }

  void cleanUp() {
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      child.destroy();
      child.onExit().join();
    }
    try (var files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println("Cannot remove " + scratch + ": " + e);
    }
  }
}
