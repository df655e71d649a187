import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Map;
import org.holdout.protocol.Json;
import org.holdout.protocol.NewAccount;

/** A scratch server, and the ways into it. */
final class Site {
  final Path data;
  final String address;
  final Api administrator;
  final Api visitor;
  private final Stopwatch stopwatch;
  private final int port;
  private final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private Process server;

  Site(Stopwatch stopwatch, int wantedPort) throws Exception {
    this.stopwatch = stopwatch;
    data = stopwatch.scratch.resolve("data");
    try (var probe = new ServerSocket(wantedPort, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    address = "http://127.0.0.1:" + port;
    Path cache = Path.of("target/serve.aot");
    Files.deleteIfExists(cache);
    double first = start();
    stop();
    stopwatch.run("./holdout", "warm-up");
    double warmed = start();
    stop();
    // All else is timed as it runs by default.
    Files.delete(cache);
    System.out.printf("%nThe server's first start took %.1f s, a later one %.1f s, and one after warm-up %.1f s.%n", first, start(), warmed);
    administrator = new Api(http, address, Files.readString(data.resolve("admin-token")).strip());
    visitor = new Api(http, address, null);
  }

  private double start() throws Exception {
    Path console = stopwatch.scratch.resolve("console");
    long start = System.nanoTime();
    server =
        new ProcessBuilder(Stopwatch.words("./holdout", "serve", "--data", data, "--port", port, "--no-demo"))
            .redirectErrorStream(true)
            .redirectOutput(console.toFile())
            .start();
    while (!Files.readString(console).contains("is ready")) {
      if (server.waitFor(Duration.ofMillis(50))) {
        throw new IllegalStateException("The server did not start:\n" + Files.readString(console));
      }
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private void stop() throws InterruptedException {
    server.destroy();
    server.waitFor();
  }

  void timeBackup() throws Exception {
    Path zip = stopwatch.scratch.resolve("backup.zip");
    Run backup = stopwatch.run("./holdout", "backup", zip, "--data", data);
    Run restore = stopwatch.run("./holdout", "restore", zip, "--data", data.resolveSibling("restored"));
    System.out.printf(
        "%nA backup of these %s runs took %.1f s and %,d MB, and restoring it %.1f s.%n",
        sql("select count(*) from submission"), backup.seconds(), Files.size(zip) / 1_000_000, restore.seconds());
  }

  NewAccount account(String name, boolean organizer) throws Exception {
    return Json.read(administrator.post("/accounts", Json.write(new NewAccount.Request(name, organizer))).output(), NewAccount.class);
  }

  Api api(NewAccount account) {
    return new Api(http, address, account.token());
  }

  /** A command, as the owner of this token. */
  Run command(Api who, Object... arguments) throws Exception {
    stopwatch.environment.putAll(Map.of("HOLDOUT_SERVER", address, "HOLDOUT_TOKEN", who.token()));
    return stopwatch.run("./holdout", arguments);
  }

  /** Its labels are public, so that every page has all that it can show. */
  Run createTask(Api organizer, String slug, Path gold) throws Exception {
    String yaml =
        """
        slug: %s
        title: Benchmark
        public_labels: [test]
        tracks:
          - {slug: main, metric: macro_f1, data: {test: %s}}
        phases:
          - {slug: test, split: test, results: full, runs: unlimited, runs_per_day: unlimited}
        """
            .formatted(slug, gold.getFileName());
    return command(organizer, "task", "create", Files.writeString(gold.resolveSibling("task.yaml"), yaml));
  }

  /** Each team uploads one run, and its others are copies of that. */
  void crowd(String task, int teams, int runsEach, Split split) throws Exception {
    for (int team = 0; team < teams; team++) {
      api(account(task + "-" + team, false)).upload("/tasks/%s/tracks/main/submissions".formatted(task), split.predict().file());
    }
    awaitQuiet();
    sql(Files.readString(Path.of("src/benchmark/copies.sql")).replace(":task", "'" + task + "'").replace(":runs", "" + runsEach));
  }

  /** Until no background work is left to disturb a timing. */
  void awaitQuiet() throws Exception {
    while (!sql("select 1 from task_revision where analysed is distinct from revision union select 1 from run where ended_at is null").isEmpty()) {
      Thread.sleep(100);
    }
  }

  /** Makes the server derive the task's pages anew, and leaves it no background work. */
  void outdate(String task) throws Exception {
    sql("update task_revision r set revision = revision + 1, analysed = revision + 1 from task t where t.id = r.task_id and slug = '%s'".formatted(task));
    // Any write has it read the revisions again.
    administrator.post("/registration", "{\"open\":true}");
  }

  /** The first value of the answer, or nothing. */
  String sql(String statements) throws Exception {
    String url = "jdbc:postgresql://127.0.0.1:%s/holdout".formatted(Files.readAllLines(data.resolve("postgres/postmaster.pid")).get(3));
    try (Connection connection = DriverManager.getConnection(url, "holdout", Files.readString(data.resolve("postgres-application-password")).strip());
        var statement = connection.createStatement()) {
      return statement.execute(statements) && statement.getResultSet().next() ? statement.getResultSet().getString(1) : "";
    }
  }

  double metric(String name) throws Exception {
    return administrator.get("/metrics").output().lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .sum();
  }
}
