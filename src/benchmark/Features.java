import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.holdout.protocol.NewAccount;

/** Times each feature through each door, on tasks with more items and with more teams. */
final class Features {
  private static final String ALLOCATED = "holdout_allocated_bytes_total";
  private static final int RUNS_A_TEAM = 50;

  private final Stopwatch stopwatch;
  private final Site site;
  private final Random random;
  private final Person host;
  private final Person entrant;

  /** By feature, and then by case. */
  private final Map<String, Map<String, List<Run>>> results = new LinkedHashMap<>();

  private final Map<String, Long> entrantsRuns = new LinkedHashMap<>();

  Features(Stopwatch stopwatch, Site site, Random random) throws Exception {
    this.stopwatch = stopwatch;
    this.site = site;
    this.random = random;
    host = person(site.account("host", true));
    entrant = person(site.account("entrant", false));
  }

  private Person person(NewAccount account) throws Exception {
    return new Person(site.api(account), new Browser(site, account));
  }

  /** Each case is ITEMSxTEAMS. Returns the task with the most teams. */
  String time(List<String> cases) throws Exception {
    String largest = "";
    int most = 0;
    for (String size : cases) {
      var split = new Split(Integer.parseInt(size.split("x")[0]), stopwatch.scratch, random);
      int teams = Integer.parseInt(size.split("x")[1]);
      String task = "task-" + size;
      note("Create the task, command", size, List.of(site.createTask(host.api(), task, split.gold)));
      site.crowd(task, teams, RUNS_A_TEAM, split);
      long run = (long) entrant.api().upload("/tasks/%s/tracks/main/submissions".formatted(task), split.predict().file()).score("id");
      entrantsRuns.put(size, run);
      measure(size, task, reading(task, run));
      measure(size, task, writing(task, split));
      largest = teams > most ? task : largest;
      most = Math.max(most, teams);
    }
    print(cases);
    return largest;
  }

  /** On the tasks that {@link #time} made, which this ends by publishing. */
  void timeActs() throws Exception {
    results.clear();
    for (String size : entrantsRuns.keySet()) {
      String task = "task-" + size;
      measure(size, task, new Acts(site, host, entrant, task, entrantsRuns.get(size)).actions());
      measure(size, task, new Acts(site, host, task).actions());
    }
    print(List.copyOf(entrantsRuns.keySet()));
  }

  private void measure(String size, String task, Map<String, Callable<Run>> actions) throws Exception {
    var cold = new LinkedHashMap<String, Callable<Run>>();
    actions.forEach((name, action) ->
        cold.put(
            name,
            () -> {
              site.outdate(task);
              double before = site.metric(ALLOCATED);
              Run run = action.call();
              return new Run(run.seconds(), Double.NaN, (site.metric(ALLOCATED) - before) / 1e6, "");
            }));
    site.awaitQuiet();
    // Untimed, because a server that is in use has loaded its code and its splits.
    for (Callable<Run> action : cold.values()) {
      action.call();
    }
    stopwatch.interleave(cold).forEach((name, runs) -> note(name, size, runs));
  }

  private Map<String, Callable<Run>> reading(String slug, long id) {
    String task = "/tasks/" + slug;
    String track = task + "/tracks/main";
    String run = "/submissions/" + id;
    String pair = "?a=%d&b=%<d".formatted(id);
    var actions = new LinkedHashMap<String, Callable<Run>>();
    doors(actions, "Tasks", entrant, "/", "/tasks");
    doors(actions, "Board", entrant, track + "/leaderboard", track + "/leaderboard?page=1");
    actions.put("Board, command", () -> site.command(entrant.api(), "leaderboard", slug + "/main"));
    doors(actions, "Every run", entrant, track + "/leaderboard?runs=all", track + "/leaderboard?runs=all&page=1");
    doors(actions, "Board as LaTeX", entrant, null, track + "/leaderboard.tex");
    doors(actions, "Tracks side by side", entrant, task + "/tracks", null);
    doors(actions, "Comparison", entrant, track + "/compare", track + "/comparison" + pair);
    doors(actions, "A run", entrant, run, run);
    doors(actions, "Its analysis", entrant, null, run + "/analysis");
    doors(actions, "Its mistakes", entrant, run + "/mistakes", run + "/mistakes");
    doors(actions, "Data", entrant, track + "/data", track + "/data/test.csv");
    actions.put("Data, command", () -> site.command(entrant.api(), "download", slug + "/main", "--to", fresh()));
    doors(actions, "All runs", host, task + "/submissions", task + "/submissions");
    doors(actions, "Teams", host, task + "/manage/teams", task + "/teams");
    actions.put("Teams, command", () -> site.command(host.api(), "manage", "teams", slug));
    doors(actions, "Review", host, track + "/review", track + "/review");
    doors(actions, "Report of all scores", host, task + "/reports/scores.csv", task + "/reports/scores.csv");
    actions.put("Report of all scores, command", () -> site.command(host.api(), "manage", "report", slug, "scores.csv", "--to", fresh()));
    return actions;
  }

  /** A command replaces no file. */
  private Path fresh() {
    return stopwatch.scratch.resolve(UUID.randomUUID().toString());
  }

  private static void doors(Map<String, Callable<Run>> actions, String feature, Person who, String page, String route) {
    if (page != null) {
      actions.put(feature + ", page", () -> who.browser().get(page));
    }
    if (route != null) {
      actions.put(feature + ", API", () -> who.api().get(route));
    }
  }

  /** Each upload is a new file, and its score is checked. */
  private Map<String, Callable<Run>> writing(String slug, Split split) {
    String track = "/tasks/" + slug + "/tracks/main";
    var actions = new LinkedHashMap<String, Callable<Run>>();
    actions.put(
        "Upload to score, page",
        () -> {
          Split.Predictions sent = split.predict();
          Run run = entrant.browser().upload(track + "/submit", sent.file());
          if (!run.output().contains("id=\"accuracy\">%.4f".formatted(sent.accuracy()))) {
            throw new IllegalStateException("The page lacks the accuracy " + sent.accuracy());
          }
          return run;
        });
    actions.put(
        "Upload to score, API",
        () -> {
          Split.Predictions sent = split.predict();
          return entrant.api().upload(track + "/submissions", sent.file()).requireScore("The API", "accuracy", sent.accuracy());
        });
    actions.put(
        "Upload to score, command",
        () -> {
          Split.Predictions sent = split.predict();
          return site.command(entrant.api(), "submit", slug + "/main", sent.file(), "--json").requireScore("submit", "accuracy", sent.accuracy());
        });
    actions.put("Preview a gold fix, page", () -> host.browser().upload("/tasks/" + slug + "/manage/gold", split.corrected()));
    actions.put("Preview a gold fix, API", () -> host.api().upload("/tasks/" + slug + "/gold-fixes?track=main&split=test", split.corrected()));
    actions.put("Preview a gold fix, command", () -> site.command(host.api(), "manage", "fix", slug + "/main", "test", split.corrected()));
    return actions;
  }

  private void note(String feature, String size, List<Run> runs) {
    results.computeIfAbsent(feature, _ -> new LinkedHashMap<>()).put(size, runs);
  }

  private void print(List<String> cases) {
    System.out.printf("%n| ms, and MB allocated | %s |%n|---|%s%n", String.join(" | ", cases), "--:|".repeat(cases.size()));
    results.forEach((feature, byCase) -> {
      Stream<String> cells =
          byCase.values().stream()
              .map(runs -> "%,.0f (%,.0f)".formatted(1000 * Stopwatch.median(runs, Run::seconds), Stopwatch.median(runs, Run::megabytes)));
      System.out.printf("| %s | %s |%n", feature, String.join(" | ", cells.toList()));
    });
  }
}
