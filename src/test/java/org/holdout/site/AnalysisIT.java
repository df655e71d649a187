package org.holdout.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.holdout.protocol.Analysis;
import org.holdout.protocol.GoldFixView;
import org.holdout.protocol.Review;
import org.holdout.protocol.SubmissionView;
import org.holdout.scoring.Scores;
import org.junit.jupiter.api.Test;

/** Where a run errs, and where the gold may. */
class AnalysisIT {
  private final Site site = Site.shared();
  private final Client organizer = site.organizer();

  AnalysisIT() throws Exception {}

  /** The first five texts are in Devanagari, and the last hundred are long. */
  private Reviews withSlices() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN);
    String texts =
        Reviews.table(
            "id,text,label",
            i ->
                "r%d,%s %d%s,%s"
                    .formatted(
                        i,
                        i < 5 ? "फ़िल्म" : "film",
                        i,
                        i < 200 ? "" : " bahut".repeat(25),
                        Reviews.GOLD.get(i)));
    organizer
        .post(
            task.route("gold-fixes/%d/apply".formatted(task.propose(organizer, texts).id())),
            Map.of("reason", "Texts"))
        .done();
    return task;
  }

  private static List<String> slices(Analysis analysis) {
    return analysis.slices().stream()
        .map(slice -> "%s %d %.2f".formatted(slice.group(), slice.items(), slice.accuracy()))
        .toList();
  }

  @Test
  void aTeamGetsNoSliceCurveOrListThatTellsOfSingleHiddenItems() throws Exception {
    Reviews task = withSlices();
    Client team = task.team(site, "Team");
    String run =
        "/submissions/"
            + team.submit(task.submissions(), Reviews.withProbabilities(250))
                .as(SubmissionView.class)
                .id();

    Analysis shown = team.get(run + "/analysis").as(Analysis.class);
    Analysis whole = organizer.get(run + "/analysis").as(Analysis.class);

    assertThat(slices(shown)).containsExactly("Up to 5 words 200 1.00", "Over 20 words 100 0.50");
    assertThat(shown.withheld()).isEqualTo(2);
    assertThat(slices(whole)).hasSize(4).contains("Native 5 1.00");
    assertThat(shown.curves()).isEmpty();
    assertThat(whole.curves()).hasSize(3).allMatch(curve -> curve.points().size() > 50);
    team.get(run + "/mistakes").refused(403);
    site.participant().get(run + "/analysis").refused(404);

    organizer.post(task.route("phases/open/publish"), Map.of()).done();
    organizer
        .post(task.route("release-gold"), Map.of("phase", "open", "reason", "It is over"))
        .done();

    Analysis.Mistakes mistakes = team.get(run + "/mistakes").as(Analysis.Mistakes.class);
    assertThat(mistakes.total()).isEqualTo(50);
    assertThat(mistakes.items().getFirst().id()).as("the most confident").isEqualTo("r299");
    assertThat(team.get(run + "/mistakes?label=bad").as(Analysis.Mistakes.class).items())
        .hasSize(Collections.frequency(Reviews.GOLD.subList(250, 300), "bad"))
        .allMatch(each -> each.predicted().equals("fair"));
    assertThat(team.get(run + "/classes.tex").done())
        .contains("Class & Precision & Recall & F1 & Items", "Accuracy: 0.8333.");
  }

  @Test
  void curvesOnLabelsThatArePublicElsewhereAreCoarse() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN, "labels_public_elsewhere: true");
    Client team = site.participant();
    long id =
        team.submit(task.submissions(), Reviews.withProbabilities(250))
            .as(SubmissionView.class)
            .id();

    assertThat(team.get("/submissions/" + id + "/analysis").as(Analysis.class).curves())
        .hasSize(3)
        .allMatch(curve -> curve.points().size() == 11);
  }

  @Test
  void itemsThatAllGotWrongAlikeLeadToAGoldFix() throws Exception {
    Reviews task =
        Reviews.create(
            organizer, "{slug: open, split: test, results: public-part}", "public_seed: 4");
    task.enter(site, Map.of("First", 297, "Second", 280, "Third", 150));
    String route = task.route("tracks/main/review");

    Review review = organizer.get(route).as(Review.class);

    assertThat(review.suspects())
        .extracting(Review.Suspect::id)
        .containsExactly("r297", "r298", "r299");
    assertThat(review.moves())
        .extracting(Review.Move::team)
        .containsExactly("First", "Second", "Third");
    assertThat(Scores.printed(review.moves().getLast().publicScore(), 3))
        .isEqualTo(StringUtils.right(task.ranking(site.visitor(), "").getLast(), 5));
    site.participant().get(route).refused(403);
    Review.Suspect suspect = review.suspects().getFirst();
    String fix = task.route("gold-fixes?track=main&split=test&item=%s&label=%s");
    assertThat(
            organizer
                .post(fix.formatted(suspect.id(), suspect.predicted()), Map.of())
                .as(GoldFixView.class)
                .changes()
                .items())
        .containsExactly(
            new GoldFixView.Item("r297", suspect.text(), suspect.label(), suspect.predicted()));
    assertThat(organizer.post(fix.formatted("r300", "bad"), Map.of()).refused(422).detail())
        .contains("no item 'r300'");
  }
}
