package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.holdout.organizing.BoardReviews;
import org.holdout.organizing.GoldFixes;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Review;
import org.jspecify.annotations.Nullable;

/** A board's likely label errors, and its public ranking beside the private one. */
@Named
@RequestScoped
@At(path = At.TRACK + "/review", view = "manage-review")
public class ReviewPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject BoardReviews reviews;
  @Inject GoldFixes fixes;
  private @Nullable Review review;

  @Override
  public void load() {
    here.load();
    review =
        reviews.of(visit.getCaller(), here.slug(), here.getTrack().slug(), here.getPhase().slug());
  }

  public Review getReview() {
    return Objects.requireNonNull(review);
  }

  public List<Review.Move> getMoves() {
    return getReview().moves().stream().limit(BoardQuery.PAGE_SIZE).toList();
  }

  public String getShakeUp() {
    List<Review.Move> moves = getReview().moves();
    Review.Move leader = Collections.min(moves, Comparator.comparingInt(Review.Move::publicRank));
    return String.format(
        Locale.ENGLISH,
        "%,d of %,d teams have another rank on the private part, and a team moves %.1f places on average. The public leader, %s, has rank %d there.",
        moves.stream().filter(move -> move.publicRank() != move.privateRank()).count(),
        moves.size(),
        moves.stream()
            .mapToInt(move -> Math.abs(move.publicRank() - move.privateRank()))
            .average()
            .orElseThrow(),
        leader.team(),
        leader.privateRank());
  }

  /**
   * A tick holds its label and its id, since the suspects may have changed by the time it arrives.
   */
  public String tick(Review.Suspect suspect) {
    return here.getTrack().datasetLabels().indexOf(suspect.predicted()) + " " + suspect.id();
  }

  public void relabel() throws IOException {
    visit.attempt(() -> {
      List<String> names = here.getTrack().datasetLabels();
      var labels = new HashMap<String, String>();
      for (String tick : visit.form().all("item")) {
        int label = NumberUtils.toInt(StringUtils.substringBefore(tick, " "), -1);
        labels.put(
            StringUtils.substringAfter(tick, " "),
            label >= 0 && label < names.size() ? names.get(label) : "");
      }
      long fix =
          fixes.relabel(
              visit.getCaller(),
              here.slug(),
              here.getTrack().slug(),
              here.getPhase().split(),
              labels);
      visit.redirect(here.getPath() + "/manage/gold/" + fix);
    });
  }
}
