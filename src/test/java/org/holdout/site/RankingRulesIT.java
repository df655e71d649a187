package org.holdout.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.Measure;
import org.holdout.protocol.Problem;
import org.holdout.protocol.SubmissionView;
import org.holdout.scoring.Metric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Metrics other than accuracy, baselines that organizers add, and archives for several tracks. */
class RankingRulesIT {
  private final Site site = Site.shared();
  private final Client organizer = site.organizer();
  private final Client team = site.participant();

  RankingRulesIT() throws Exception {}

  /** Right for every item, and this sure of it. */
  private static String withConfidence(double sure) {
    return IntStream.range(0, Reviews.ITEMS)
        .mapToObj(i ->
            "r"
                + i
                + Reviews.LABELS.stream()
                    .map(label -> "," + (label.equals(Reviews.GOLD.get(i)) ? sure : (1 - sure) / 2))
                    .collect(Collectors.joining()))
        .collect(Collectors.joining("\n", "id,p_bad,p_fair,p_good\n", "\n"));
  }

  private Client.Answer addBaselines(Client caller, Reviews task, String yaml) throws Exception {
    return Client.send(
        caller.request(task.route("tracks/main/baselines")).POST(BodyPublishers.ofString(yaml)));
  }

  @Test
  void logLossRanksTheLowestFirstAndNeedsProbabilities(@TempDir Path scratch) throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN, "", "log_loss");
    team.submit(task.submissions(), withConfidence(0.75));
    team.submit(task.submissions(), withConfidence(0.5));
    site.participant().submit(task.submissions(), withConfidence(0.5));

    Leaderboard board = task.board(site.visitor());
    assertThat(
            board.rows().stream()
                .map(row -> row.rank() + " " + board.printed(row, Measure.of(Metric.LOG_LOSS))))
        .containsExactly("1 0.2877", "null 0.50", "2 0.6931", "null 0.95");
    assertThat(board.summary().records()).as("no higher loss takes the lead").hasSize(1);
    assertThat(team.submit(task.submissions(), Reviews.run(300)).refused(422).detail())
        .contains("ranked by Log loss", "probabilities");

    SubmissionView model =
        team.awaited(team.submitModel(task.submissions(), Reviews.model(scratch)));
    // Its logits are 2 for the right class and 0 for the other two.
    assertThat(model.scores().metrics().get(Metric.LOG_LOSS))
        .isCloseTo(-Math.log(Math.exp(2) / (Math.exp(2) + 2)), within(1e-6));
  }

  @Test
  void aBoardCanBeOrderedOnlyByWhatItsReaderMaySee() throws Exception {
    Reviews open = Reviews.create(organizer, Reviews.OPEN);
    team.submit(open.submissions(), Reviews.run(300));
    site.participant().submit(open.submissions(), withConfidence(0.5));
    Leaderboard byAuc =
        team.get(open.route("tracks/main/leaderboard?metric=roc_auc")).as(Leaderboard.class);
    assertThat(byAuc.rows()).extracting(Leaderboard.Row::rank).containsExactly(1, null);
    assertThat(byAuc.apart())
        .hasSize(2)
        .allMatch(cited -> cited.notComparable().contains("does not give ROC AUC"));

    Reviews veiled = Reviews.create(organizer, "{slug: final, split: test, results: public-part}");
    team.get(veiled.route("tracks/main/leaderboard?metric=log_loss")).refused(404);
    assertThat(team.submit(veiled.submissions(), withConfidence(0.5)).body())
        .doesNotContain("log_loss", "roc_auc");
    assertThat(veiled.board(team).apart())
        .hasSize(2)
        .allMatch(cited -> cited.notComparable().contains("a part of it"));
  }

  @Test
  void aRunThatRoundsToABaselineMatchesItAndKeepsItsPlace() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN);
    team.submit(task.submissions(), Reviews.run(284));

    List<Leaderboard.Row> rows = task.board(team).rows();
    assertThat(rows.getFirst().name()).isEqualTo("Strong");
    assertThat(rows.get(1).entry().matches()).containsExactly("Strong");
  }

  @Test
  void organizersAddBaselinesWithPerClassFigures() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN);
    String yaml =
        """
        - source: A thesis
          split: test
          systems:
            SVM: {accuracy: 97.50%, mcc: -0.1, per_class: {GOOD: {f1: 0.9}}}
        """;

    addBaselines(team, task, yaml).refused(403);
    assertThat(addBaselines(organizer, task, yaml.replace("GOOD", "great")).refused(422).detail())
        .contains("'great'");
    assertThat(addBaselines(organizer, task, yaml.replace("mcc", "f1")).refused(422).text())
        .contains("Line 4", "'f1'");
    assertThat(addBaselines(organizer, task, yaml).status()).isEqualTo(201);
    addBaselines(organizer, task, yaml).refused(409);

    assertThat(
            task.board(team).rows().getFirst().citation().figures().stream()
                .map(figure -> figure.title() + " " + figure.printed()))
        .containsExactly("Accuracy 0.9750", "Matthews correlation -0.1", "f1 of good 0.9");
  }

  @Test
  void anArchiveEntersAllOfItsRunsOrNone(@TempDir Path scratch) throws Exception {
    Reviews task =
        Reviews.create(
            organizer, "{slug: open, split: test, results: full, runs: 3, counts: last}");
    byte[] good = Reviews.run(300).getBytes(UTF_8);
    byte[] poor = Reviews.run(30).getBytes(UTF_8);
    Map<String, byte[]> runs =
        Map.of(
            "us/main_run10.csv",
            good,
            "us/main_run9.csv",
            poor,
            "us/Polar/answer.csv",
            good,
            "us/README.txt",
            new byte[3],
            "__MACOSX/us/._main.csv",
            new byte[3]);
    Path zip = Files.write(scratch.resolve("us.zip"), Zipped.of(runs));

    Problem broken =
        team.upload(
                task.route("submissions"),
                Map.of(
                    "us.zip",
                    Zipped.of(
                        Map.of(
                            "main.csv",
                            good,
                            "polar.csv",
                            "id,label\nr0,x\n".getBytes(UTF_8),
                            "other.csv",
                            good))))
            .refused(422);
    assertThat(broken.text())
        .contains("polar.csv: ", "line 2", "other.csv: It fits more than one track");
    assertThat(site.runAs(team.token(), "submit", task.slug(), zip, "--check").done())
        .contains("answer.csv is valid for polar");
    assertThat(task.stored(site)).isEmpty();

    site.runAs(team.token(), "submit", task.slug(), zip).done();
    assertThat(task.board(team).rows().getFirst().entry().runs())
        .as("run 10 was last, and tops the board")
        .isEqualTo(2);
    team.upload(task.route("submissions"), Map.of("us.zip", Zipped.of(runs))).refused(429);
    assertThat(task.stored(site)).hasSize(3);

    SubmissionView one =
        team.upload(task.route("tracks/polar/submissions"), Map.of("us.zip", Zipped.of(runs)))
            .as(SubmissionView.class);
    assertThat(one.receipt().notes())
        .anyMatch(note -> note.contains("Only us/Polar/answer.csv was taken"));
    assertThat(
            Client.send(organizer.request("/tasks/" + task.slug()).DELETE()).refused(409).detail())
        .contains("has submissions");
  }
}
