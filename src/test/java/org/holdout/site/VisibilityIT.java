package org.holdout.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.Membership;
import org.holdout.protocol.SubmissionView;
import org.holdout.scoring.Metric;
import org.holdout.site.Client.Answer;
import org.junit.jupiter.api.Test;

/** Who sees what, through the API and on the public pages. */
class VisibilityIT {
  /** 247 of 300 right, as the pages and the API print it. */
  private static final String PLANTED = "0.823";

  private static final String BLIND = "{slug: final, split: test, results: blind}";

  private final Site site = Site.shared();
  private final Client organizer = site.organizer();
  private final Client entrant = site.participant();

  VisibilityIT() throws Exception {}

  /** Everything that this caller can fetch about a task and one of its submissions. */
  private String everythingFor(Client caller, Reviews task, long submission) throws Exception {
    var all = new StringBuilder();
    for (String route :
        List.of(
            "/tasks",
            "/tasks/" + task.slug(),
            task.route("submissions"),
            task.route("tracks/main/leaderboard"),
            task.route("tracks/main/leaderboard?phase=final"),
            task.route("tracks/main/quota"),
            "/submissions/" + submission)) {
      all.append(caller.get(route).body());
    }
    for (String page :
        List.of(
            "/?q=" + task.slug(),
            task.route(""),
            task.route("tracks/main/leaderboard"),
            task.route("tracks/main/data"))) {
      Answer answer = Client.send(HttpRequest.newBuilder(URI.create(site.address() + page)));
      assertThat(answer.status()).as(page).isEqualTo(200);
      all.append(answer.body());
    }
    return all.toString();
  }

  @Test
  void aBlindScoreIsForThatTasksOrganizersUntilTheyPublish() throws Exception {
    Reviews task = Reviews.create(organizer, BLIND);
    Answer answer = entrant.submit(task.submissions(), Reviews.run(247));
    long id = answer.as(SubmissionView.class).id();

    assertThat(answer.json().keySet()).contains("receipt").doesNotContain("scores");
    assertThat(everythingFor(organizer, task, id)).contains(PLANTED, "confusion_matrix");
    for (Client other :
        List.of(
            entrant,
            site.visitor(),
            site.participant(),
            site.organizer(),
            site.administrator(),
            site.worker())) {
      assertThat(everythingFor(other, task, id)).doesNotContain(PLANTED, "per_class", "\"rank\":");
      assertThat(other.post(task.route("phases/final/publish"), Map.of()).status()).isIn(401, 403);
    }

    site.sql(
        "update phase set closes_at = now() where task_id = (select id from task where slug = '%s') returning id"
            .formatted(task.slug()));
    assertThat(everythingFor(entrant, task, id))
        .as("a deadline reveals nothing")
        .doesNotContain(PLANTED);

    assertThat(organizer.post(task.route("phases/final/publish"), Map.of()).status())
        .isEqualTo(204);
    assertThat(everythingFor(site.visitor(), task, id)).contains(PLANTED);
  }

  @Test
  void aBlindBoardIsInTheOrderOfNames() throws Exception {
    Reviews task = Reviews.create(organizer, BLIND);
    for (int i = 0; i < 8; i++) {
      site.participant().submit(task.submissions(), Reviews.run(i * 30));
    }

    assertThat(
            task.board(entrant).rows().stream()
                .filter(row -> row.kind() == Leaderboard.Kind.TEAM)
                .map(Leaderboard.Row::name))
        .hasSize(8)
        .isSorted();
  }

  @Test
  void aFullPhaseShowsNothingOnItemsThatAnotherStillHides() throws Exception {
    Reviews task = Reviews.create(organizer, BLIND + ", " + Reviews.OPEN);
    SubmissionView run =
        entrant
            .submit(task.submissions() + "?phase=open", Reviews.run(247))
            .as(SubmissionView.class);

    assertThat(run.scores()).isNull();
    assertThat(organizer.post(task.route("phases/open/publish"), Map.of()).refused(409).detail())
        .contains("'final' still hides");
    assertThat(entrant.submit(task.submissions(), Reviews.run(1)).as(SubmissionView.class).phase())
        .isEqualTo("final");
    assertThat(everythingFor(entrant, task, run.id())).doesNotContain(PLANTED, "\"entry\":");
  }

  @Test
  void thePublicPartIsShownRoundedAndThePrivatePartDecides() throws Exception {
    Reviews task = Reviews.create(organizer, "{slug: final, split: test, results: public-part}");
    SubmissionView run =
        entrant.submit(task.submissions(), Reviews.run(247)).as(SubmissionView.class);
    var hidden = organizer.get("/submissions/" + run.id()).as(SubmissionView.class).scores();
    int privateItems =
        hidden.detail().perClass().values().stream().mapToInt(label -> label.support()).sum();
    long rightInPublic = 247 - Math.round(hidden.metrics().get(Metric.ACCURACY) * privateItems);

    assertThat(privateItems).isBetween(208, 212);
    assertThat(run.scores().metrics())
        .containsOnlyKeys(Metric.ACCURACY, Metric.MACRO_F1, Metric.WEIGHTED_F1, Metric.MICRO_F1);
    assertThat(run.scores().metrics().get(Metric.ACCURACY))
        .isEqualTo(Math.round(1000.0 * rightInPublic / (300 - privateItems)) / 1000.0);
    assertThat(everythingFor(entrant, task, run.id()))
        .doesNotContain("per_class")
        .doesNotContainPattern("0\\.\\d{5}[,}]");

    organizer.post(task.route("phases/final/publish"), Map.of());
    assertThat(entrant.get("/submissions/" + run.id()).as(SubmissionView.class).scores())
        .isEqualTo(hidden);
    entrant.submit(task.submissions(), Reviews.run(1)).refused(403);
  }

  @Test
  void hiddenLabelsAreServedToNobody() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN);

    for (Client caller : List.of(entrant, organizer)) {
      for (String track : List.of("main", "polar")) {
        String test = caller.get(task.route("tracks/" + track + "/data/test.csv")).body();
        assertThat(test)
            .startsWith("id,text\nr0,film 0 ")
            .hasLineCount(301)
            .doesNotContain(Reviews.LABELS);
      }
    }
    assertThat(entrant.get(task.route("tracks/polar/sample.csv")).body())
        .startsWith("id,label\nr0,bad\nr1,good\nr2,bad\n")
        .hasLineCount(301);
    assertThat(entrant.get("/tasks/demo/tracks/sentiment/data/dev.csv").body())
        .startsWith("id,text,label\n")
        .hasLineCount(61);
    site.visitor().get(task.route("tracks/main/data/test.csv")).refused(401);
    assertThat(task.board(entrant).notes()).anyMatch(note -> note.contains("Open to probing"));
  }

  @Test
  void aRefusalSaysNothingOfWhichItemsATrackScores() throws Exception {
    String route = Reviews.create(organizer, BLIND).route("tracks/polar/submissions");
    var refusals = new ArrayList<String>();
    for (String label : List.of("fair", "good")) {
      String id = "r" + Reviews.GOLD.indexOf(label);
      String without = Reviews.run(300).replaceFirst("\n" + id + ",\\w+", "");
      refusals.add(entrant.submit(route, without).refused(422).text().replace(id, "the id"));
    }

    assertThat(refusals.getFirst()).isEqualTo(refusals.getLast());
  }

  @Test
  void textsWaitForTheirPhaseAndForTheTerms() throws Exception {
    Reviews later =
        Reviews.create(
            organizer, "{slug: final, split: test, results: blind, opens: 2999-01-01T00:00:00Z}");
    entrant.get(later.route("tracks/main/data/test.csv")).refused(403);
    entrant.get(later.route("tracks/main/sample.csv")).refused(403);
    entrant.submit(later.submissions() + "?check=true", "id,label\nx,bad\n").refused(403);

    Reviews task = Reviews.create(organizer, BLIND, "terms: For research only.");
    entrant.get(task.route("tracks/main/data/test.csv")).refused(403);
    entrant.submit(task.submissions(), Reviews.run(1)).refused(403);
    entrant.post(task.route("join"), Map.of("accept_terms", false)).refused(403);
    entrant.post(task.route("join"), Map.of("accept_terms", true)).as(Membership.class);
    assertThat(entrant.get(task.route("tracks/main/data/test.csv")).status()).isEqualTo(200);
  }

  @Test
  void aTeamsFilesAreForItselfAndTheOrganizers() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN);
    String route =
        "/submissions/"
            + entrant.submit(task.submissions(), Reviews.run(247)).as(SubmissionView.class).id();
    Client rival = site.participant();
    rival.submit(task.submissions(), Reviews.run(1));

    for (String leaf : List.of("", "/file", "/predictions.csv")) {
      assertThat(entrant.get(route + leaf).status()).isEqualTo(200);
      assertThat(organizer.get(route + leaf).status()).isEqualTo(200);
      rival.get(route + leaf).refused(404);
      site.administrator().get(route + leaf).refused(404);
      site.visitor().get(route + leaf).refused(401);
      site.worker().get(route + leaf).refused(401);
    }
    assertThat(rival.get(task.route("submissions")).json().getAsJsonArray("submissions"))
        .hasSize(1);
    assertThat(organizer.get(task.route("submissions")).json().getAsJsonArray("submissions"))
        .hasSize(2);
  }
}
