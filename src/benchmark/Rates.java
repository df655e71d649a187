import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How many visitors a second get a board's first page, and how many a static file of the same bytes. */
record Rates(Stopwatch stopwatch, Site site) {
  void time(String task) throws Exception {
    site.awaitQuiet();
    String board = "/tasks/%s/tracks/main/leaderboard".formatted(task);
    System.out.printf("%n| A board's first page | Size (kB) | Requests/s | Static file | Ratio |%n|---|--:|--:|--:|--:|%n");
    compare("JSON", "/api/v1" + board + "?page=1");
    compare("HTML", board);
  }

  private void compare(String name, String path) throws Exception {
    String body = Api.timed(site.visitor.http(), HttpRequest.newBuilder(URI.create(site.address + path))).output();
    Path copy = Files.writeString(assets().resolve("timed-" + name + ".txt"), body);
    try {
      var loads = new LinkedHashMap<String, Callable<Run>>();
      loads.put("board", () -> load(path));
      loads.put("file", () -> load("/assets/" + copy.getFileName()));
      for (Callable<Run> warmUp : List.copyOf(loads.values())) {
        warmUp.call();
        warmUp.call();
      }
      Map<String, List<Run>> rates = stopwatch.interleave(loads);
      double ours = Stopwatch.median(rates.get("board"), run -> run.score("rate"));
      double file = Stopwatch.median(rates.get("file"), run -> run.score("rate"));
      System.out.printf("| %s | %d | %,.0f | %,.0f | %.2f |%n", name, Files.size(copy) / 1000, ours, file, ours / file);
    } finally {
      Files.delete(copy);
    }
  }

  /** Of the unpacked build that the server runs. */
  private Path assets() throws Exception {
    try (Stream<Path> builds = Files.list(Path.of(System.getenv("XDG_CACHE_HOME"), "holdout"))) {
      return builds.map(build -> build.resolve("app/assets")).filter(Files::isDirectory).max(Comparator.comparingLong(folder -> folder.toFile().lastModified())).orElseThrow();
    }
  }

  private Run load(String path) throws Exception {
    Run run = stopwatch.run("wrk", "--threads=1", "--connections=16", "--duration=4s", site.address + path);
    var rate = Pattern.compile("Requests/sec: +(\\S+)").matcher(run.output());
    if (run.output().contains("Non-2xx") || !rate.find()) {
      throw new IllegalStateException("Requests for %s failed:%n%s".formatted(path, run.output()));
    }
    return new Run(run.seconds(), Double.NaN, Double.NaN, "\"rate\":" + rate.group(1));
  }
}
