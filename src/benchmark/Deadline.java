import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.holdout.protocol.Json;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.NewAccount;

/** Uploads of the real Tamil file beside the scoring script: one at a time, and in a rush. */
record Deadline(Stopwatch stopwatch, Site site, Random random) {
  private static final String TRACK = "/tasks/dravidian-2021/tracks/tamil";
  private static final Path GOLD = Benchmark.DATA.resolve("datasets/dravidian-2021-tamil/tamil_sentiment_full_test_withlabels.tsv");
  private static final Path RUN = Benchmark.DATA.resolve("predictions/dravidian-2021-tamil/zybank-test.tsv");
  private static final int SECONDS = 30;
  private static final int READERS = 200;
  private static final int POLL_MILLIS = 2000;

  void time(int teams) throws Exception {
    for (String benchmark : List.of("dravidian-2021", "mahasent")) {
      site.command(site.administrator, "benchmark", "add", benchmark, "--from", Benchmark.DATA);
    }
    Api entrant = site.api(site.account("sender", false));
    var programs = new LinkedHashMap<String, Callable<Run>>();
    programs.put("script", () -> stopwatch.run(Stopwatch.PYTHON, "src/benchmark/usual.py", GOLD, RUN));
    programs.put("uploads", () -> medianUpload(entrant));
    programs.put("model", () -> rank(entrant));
    // Untimed, because a server that is in use has compiled its code.
    for (int round = 0; round < 10; round++) {
      medianUpload(entrant);
    }
    Map<String, List<Run>> results = stopwatch.interleave(programs);
    double script = Stopwatch.median(results.get("script"), Run::seconds);
    System.out.printf("%n| The Tamil file | Time (ms) | The script over it |%n|---|--:|--:|%n");
    print("`usual.py`", script, script);
    print("Upload to scored and durable, median", Stopwatch.median(results.get("uploads"), Run::seconds), script);
    rush(teams, entrant, script);
    System.out.printf("%nA 2 MB BERT took %.1f s from upload to rank.%n", Stopwatch.median(results.get("model"), Run::seconds));
  }

  private Run medianUpload(Api entrant) throws Exception {
    site.awaitQuiet();
    var runs = new ArrayList<Run>();
    for (int round = 0; round < 21; round++) {
      runs.add(entrant.upload(TRACK + "/submissions", variant()));
    }
    return new Run(Stopwatch.median(runs, Run::seconds), Double.NaN, Double.NaN, "");
  }

  /** A new file, which has to be stored: some of its labels are changed. */
  private Path variant() throws Exception {
    double changed = random.nextDouble(0.01, 0.3);
    return Files.write(
        Files.createTempFile(stopwatch.scratch, "run", ".tsv"),
        Files.readAllLines(RUN).stream()
            .map(line -> line.endsWith("\tPositive") && random.nextDouble() < changed ? line.replaceFirst("Positive$", "Negative") : line)
            .toList());
  }

  /** With its trial, on an idle worker. */
  private Run rank(Api entrant) throws Exception {
    long start = System.nanoTime();
    Run answer = sendModel(entrant);
    String route = "/submissions/" + (long) answer.score("id");
    while (answer.output().matches("(?s).*\"status\":\"(queued|running)\".*")) {
      Thread.sleep(50);
      answer = entrant.get(route);
    }
    answer.requireScore("bert-tiny", "accuracy", 1433 / 2250.0);
    entrant.get("/tasks/mahasent/tracks/3-class/leaderboard");
    return Run.since(start, "");
  }

  private Run sendModel(Api entrant) throws Exception {
    Path zip = stopwatch.scratch.resolve("bert-tiny.zip");
    if (!Files.exists(zip)) {
      stopwatch.run(System.getProperty("java.home") + "/bin/jar", "cMf", zip, "-C", Benchmark.DATA.resolve("models/bert-tiny"), ".");
    }
    return entrant.upload("/tasks/mahasent/tracks/3-class/submissions", zip);
  }

  /** Half of the readers are signed-in entrants. Any request that fails ends the benchmark. */
  private void rush(int teams, Api modeller, double script) throws Exception {
    var uploads = new ArrayList<Callable<Run>>();
    var browsers = new ArrayList<Browser>();
    for (int team = 0; team < teams; team++) {
      NewAccount account = site.account("rush-" + team, false);
      Path file = variant();
      long at = random.nextLong(1000 * SECONDS);
      uploads.add(() -> {
        Thread.sleep(at);
        return site.api(account).upload(TRACK + "/submissions", file);
      });
      if (team < READERS) {
        browsers.add(team % 2 == 0 ? new Browser(site, account) : new Browser(site));
        browsers.getLast().watch(TRACK + "/leaderboard");
      }
    }
    for (int model = 0; model < 60; model++) {
      sendModel(modeller);
    }
    var over = new AtomicBoolean();
    Queue<Run> polls = new ConcurrentLinkedQueue<>();
    List<Run> sent;
    try (var people = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Boolean>> readers = browsers.stream().map(browser -> people.submit(() -> read(browser, over, polls))).toList();
      try {
        sent = people.invokeAll(uploads).stream().map(Future::resultNow).toList();
      } finally {
        over.set(true);
      }
      for (Future<Boolean> reader : readers) {
        reader.get();
      }
    }
    Leaderboard board = Json.read(site.visitor.get(TRACK + "/leaderboard?only=teams").output(), Leaderboard.class);
    long ranked = sent.stream().filter(run -> board.rows().stream().anyMatch(row -> row.entry().submission() == run.score("id"))).count();
    if (ranked != teams || site.metric("holdout_runs_waiting") == 0) {
      throw new IllegalStateException("%d of %d uploads are on the board, or the queue of models ran dry.".formatted(ranked, teams));
    }
    String rush = "Rush of %d teams in %d s".formatted(teams, SECONDS);
    print(rush + ", median upload", Stopwatch.percentile(sent, 50), script);
    print(rush + ", 99th percentile", Stopwatch.percentile(sent, 99), script);
    print("Its %,d polls by %d readers, 99th percentile".formatted(polls.size(), browsers.size()), Stopwatch.percentile(List.copyOf(polls), 99), script);
  }

  private boolean read(Browser browser, AtomicBoolean over, Queue<Run> polls) throws Exception {
    for (Thread.sleep(random.nextLong(POLL_MILLIS)); !over.get(); Thread.sleep(POLL_MILLIS)) {
      polls.add(browser.poll());
    }
    return true;
  }

  private static void print(String what, double seconds, double script) {
    System.out.printf("| %s | %,.0f | %.1fx |%n", what, 1000 * seconds, script / seconds);
  }
}
