import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Prints the tables of docs/performance.md. The script {@code run} beside it starts it. */
public final class Benchmark {
  private static final String USAGE =
      """
      Usage: src/benchmark/run [OPTION VALUE]...
        --score CASES    'tamil' and numbers of rows, or 'none'. Default: tamil,1000000,5000000
        --compare yes|no Paired tests, beside SciPy and NumPy. Default: yes
        --server CASES   Tasks as ITEMSxTEAMS, with 50 runs a team, or 'none'. Default: 4400x100,4400x1000,44000x100
        --rush TEAMS     Uploads within 30 seconds, after single ones, or 0. Default: 500
        --models DIRS    Exported text classifiers, or 'none', which is the default
        --texts FILE     CSV with the texts for them first. Default: MahaSent's test split
        --repetitions N  Timed runs of each program. Default: 5
        --seconds N      Repeat no program that has used this long on a case. Default: 20
        --port PORT      For the scratch server. Default: a free one
        --seed N         For the generated files. Default: a new one
      """;

  static final Path DATA =
      Path.of(System.getenv().getOrDefault("HOLDOUT_SHARED", "../shared"), "data");

  private final Map<String, String> options;
  private final Stopwatch stopwatch;

  private Benchmark(Map<String, String> options) throws IOException {
    this.options = options;
    stopwatch = new Stopwatch(number("--repetitions"), number("--seconds"));
  }

  public static void main(String[] args) throws Exception {
    Locale.setDefault(Locale.ROOT);
    var options =
        new HashMap<>(
            Map.of(
                "--score", "tamil,1000000,5000000",
                "--compare", "yes",
                "--server", "4400x100,4400x1000,44000x100",
                "--models", "none",
                "--texts", DATA.resolve("datasets/mahasent/tweets-test.csv").toString(),
                "--rush", "500",
                "--repetitions", "5",
                "--seconds", "20",
                "--port", "0",
                "--seed", Integer.toString(new Random().nextInt(Integer.MAX_VALUE))));
    for (int i = 0; i < args.length; i += 2) {
      if (i + 1 == args.length || options.replace(args[i], args[i + 1]) == null) {
        System.err.print(USAGE);
        System.exit(args[i].equals("--help") ? 0 : 2);
      }
    }
    var benchmark = new Benchmark(options);
    Runtime.getRuntime().addShutdownHook(new Thread(benchmark.stopwatch::cleanUp));
    try {
      benchmark.describeMachine();
      benchmark.time();
    } catch (IllegalStateException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private void describeMachine() throws Exception {
    System.out.printf(
        "%s, %d cores, load %s. Java %s, %s, %s. Seed %s.%n",
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch")),
        Runtime.getRuntime().availableProcessors(),
        Files.readString(Path.of("/proc/loadavg")).split(" ")[0],
        System.getProperty("java.version"),
        stopwatch.run(Stopwatch.PYTHON, "--version").output().strip(),
        Files.readAllLines(Path.of("src/benchmark/requirements.txt")).stream()
            .filter(line -> line.matches("(pandas|scikit-learn|onnxruntime)==.*"))
            .map(line -> line.replace("==", " "))
            .collect(Collectors.joining(", ")),
        options.get("--seed"));
  }

  private void time() throws Exception {
    var random = new Random(number("--seed"));
    if (!cases("--score").isEmpty()) {
      new Scoring(stopwatch, random).time(cases("--score"));
    }
    if (!cases("--models").isEmpty()) {
      new Predicting(stopwatch).time(cases("--models"), Path.of(options.get("--texts")));
    }
    boolean realData = Files.isDirectory(DATA);
    if (realData && options.get("--compare").equals("yes")) {
      new Comparing(stopwatch).time();
    }
    boolean rush = realData && number("--rush") > 0;
    if (cases("--server").isEmpty() && !rush) {
      return;
    }
    var site = new Site(stopwatch, number("--port"));
    if (!cases("--server").isEmpty()) {
      var features = new Features(stopwatch, site, random);
      new Rates(stopwatch, site).time(features.time(cases("--server")));
      features.timeActs();
      site.timeBackup();
    }
    if (rush) {
      new Deadline(stopwatch, site, random).time(number("--rush"));
    }
  }

  private int number(String option) {
    return Integer.parseInt(options.get(option));
  }

  private List<String> cases(String option) {
    return options.get(option).equals("none") ? List.of() : List.of(options.get(option).split(","));
  }
}
