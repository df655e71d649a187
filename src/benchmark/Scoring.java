import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;

/** Times {@code score} beside pandas and scikit-learn. */
record Scoring(Stopwatch stopwatch, Random random) {
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String HOLDOUT = "./holdout score";
  private static final List<String> METRICS = List.of("accuracy", "macro_f1", "weighted_f1");

  void time(List<String> cases) throws Exception {
    // Untimed, so that no program is the one that reads its own code from the disk.
    timeOnce(new Split(100, stopwatch.scratch, random));
    System.out.println(
        """

        | Input | Program | Runs | Time (s) | Range (s) | CPU (s) | Peak memory (MB) | Time ratio | Memory ratio |
        |---|---|--:|--:|--:|--:|--:|--:|--:|\
        """);
    for (String name : cases) {
      if (name.equals("tamil")) {
        timeTamil();
      } else {
        var split = new Split(Integer.parseInt(name), stopwatch.scratch, random);
        compare(
            "%,d rows, %,.0f MB".formatted(split.rows, Files.size(split.gold) / 1e6),
            split.gold,
            split.predict().file());
      }
    }
    System.out.println(
        """

        Medians. Ratios are to `./holdout score`. All programs agree on the scores to 1e-9.
        The memory of `java -jar` is that of the larger of its two JVMs.\
        """);
  }

  private void timeOnce(Split split) throws Exception {
    for (Callable<Run> program : scorers(split.gold, split.predict().file()).values()) {
      program.call();
    }
  }

  private void timeTamil() throws Exception {
    Path gold =
        Benchmark.DATA.resolve("datasets/dravidian-2021-tamil/tamil_sentiment_full_test_withlabels.tsv");
    Path predictions = Benchmark.DATA.resolve("predictions/dravidian-2021-tamil/zybank-test.tsv");
    if (Files.exists(gold) && Files.exists(predictions)) {
      compare("Tamil, 4,402 rows", gold, predictions);
    } else {
      System.out.println(
          "| Tamil | Skipped: HOLDOUT_SHARED does not hold its files | | | | | | | |");
    }
  }

  private Map<String, Callable<Run>> scorers(Path gold, Path predicted) {
    var programs = new LinkedHashMap<String, Callable<Run>>();
    programs.put(HOLDOUT, () -> stopwatch.run("./holdout", "score", gold, predicted, "--json"));
    programs.put(
        "java -jar holdout.war score",
        () -> stopwatch.run(JAVA, "-jar", "target/holdout.war", "score", gold, predicted, "--json"));
    programs.put("usual.py", () -> stopwatch.run(Stopwatch.PYTHON, "src/benchmark/usual.py", gold, predicted));
    programs.put("tuned.py", () -> stopwatch.run(Stopwatch.PYTHON, "src/benchmark/tuned.py", gold, predicted));
    return programs;
  }

  private void compare(String input, Path gold, Path predictions) throws Exception {
    Map<String, List<Run>> results = stopwatch.interleave(scorers(gold, predictions));
    List<Run> ours = results.get(HOLDOUT);
    results.forEach((program, runs) -> {
      for (Run run : runs) {
        for (String metric : METRICS) {
          run.requireScore(program, metric, ours.getFirst().score(metric));
        }
      }
      System.out.printf(
          "| %s | `%s` | %s | %.2f | %,.0f | %.1fx | %.1fx |%n",
          input,
          program,
          Stopwatch.times(runs, "%.2f", 1),
          Stopwatch.median(runs, Run::cpuSeconds),
          Stopwatch.median(runs, Run::megabytes),
          Stopwatch.median(runs, Run::seconds) / Stopwatch.median(ours, Run::seconds),
          Stopwatch.median(runs, Run::megabytes) / Stopwatch.median(ours, Run::megabytes));
    });
  }
}
