import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;

/** What people do to a task besides uploading, through each door. */
final class Acts {
  private static final String WHY = "{\"reason\":\"Timing\"}";

  private final Map<String, Callable<Run>> actions = new LinkedHashMap<>();

  /** {@code run} is the entrant's, and the task has a proposed gold fix. */
  Acts(Site site, Person host, Person entrant, String slug, long run) throws Exception {
    String task = "/tasks/" + slug;
    Callable<?> nothing = () -> null;
    add(
        "Name a team",
        nothing,
        () -> entrant.browser().press(task + "/team", "Save", Map.of("name", name())),
        () -> entrant.api().post(task + "/join", "{\"name\":\"%s\"}".formatted(name())),
        () -> site.command(entrant.api(), "join", slug, "--name", name()));
    String submission = "/submissions/" + run;
    add(
        "Withdraw a run",
        () -> entrant.api().post(submission + "/restore", "{}"),
        () -> entrant.browser().press(submission, "Withdraw", Map.of()),
        () -> entrant.api().post(submission + "/withdraw", "{}"),
        () -> site.command(entrant.api(), "withdraw", run));
    add(
        "Announce",
        nothing,
        () -> host.browser().press(task, "Announce", Map.of("news", "News")),
        () -> host.api().post(task + "/announcements", "{\"text\":\"News\"}"),
        () -> site.command(host.api(), "manage", "announce", slug, "News"));
    String team = slug + "-0";
    String remedy = "{\"team\":\"%s\",\"reason\":\"Timing\"}".formatted(team);
    add(
        "Disqualify a team",
        () -> host.api().post(task + "/teams/reinstate", remedy),
        () -> host.browser().press(task + "/manage/teams", "Disqualify", Map.of("team", team, "reason", "Timing")),
        () -> host.api().post(task + "/teams/disqualify", remedy),
        () -> site.command(host.api(), "manage", "disqualify", slug, team, "--reason=Timing"));
    long fix = (long) host.api().get(task + "/gold-fixes").score("id");
    add(
        "Apply a gold fix",
        () -> host.api().post(task + "/gold-fixes/" + fix + "/undo", WHY),
        () -> host.browser().press(task + "/manage/gold/" + fix, "Apply it", Map.of("reason", "Timing")),
        () -> host.api().post(task + "/gold-fixes/" + fix + "/apply", WHY),
        () -> site.command(host.api(), "manage", "apply", slug, fix, "--reason=Timing"));
  }

  /** Further editions, since the first can be published only once. It closes the phase. */
  Acts(Site site, Person host, String slug) throws Exception {
    String task = "/tasks/" + slug;
    host.api().post(task + "/phases/test/publish", "{}");
    add(
        "Publish an edition",
        () -> null,
        () -> host.browser().press(task + "/manage/results", "Publish a new edition", Map.of("label", "Next", "reason", "Timing")),
        () -> host.api().post(task + "/phases/test/publish", "{\"label\":\"Next\",\"reason\":\"Timing\"}"),
        () -> site.command(host.api(), "task", "publish", slug, "test", "--label=Next", "--reason=Timing"));
  }

  Map<String, Callable<Run>> actions() {
    return actions;
  }

  /** The undoing is not timed. */
  private void add(String act, Callable<?> undo, Callable<Run> page, Callable<Run> route, Callable<Run> command) {
    var doors = Map.of("page", page, "API", route, "command", command);
    for (String door : new String[] {"page", "API", "command"}) {
      actions.put(
          act + ", " + door,
          () -> {
            Run timed = doors.get(door).call();
            undo.call();
            return timed;
          });
    }
  }

  private static String name() {
    return UUID.randomUUID().toString();
  }
}
