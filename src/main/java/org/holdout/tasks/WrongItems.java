package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.holdout.protocol.Analysis;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Review;
import org.holdout.scoring.LabelSet;
import org.jspecify.annotations.Nullable;

/** Lists single items that runs got wrong, with their labels, for those who may see that. */
@ApplicationScoped
@Transactional(Transactional.TxType.MANDATORY)
public class WrongItems {
  private static final int PAGE_SIZE = 50;
  private static final double NEARLY_ALL = 0.8;
  private static final int FEWEST_TEAMS = 3;
  private static final int MOST_SUSPECTS = 500;

  /** Mistakes on one gold class or of one prediction, where those are named. Pages count from 1. */
  public record Wanted(@Nullable String label, @Nullable String predicted, int page) {}

  @Inject Datasets datasets;

  /** The most confident first, where the run gave probabilities. */
  public Analysis.Mistakes mistakes(
      Visibility visibility,
      Optional<Team> callersTeam,
      Contest contest,
      short[] labels,
      double @Nullable [] probabilities,
      Wanted wanted) {
    visibility.requireAnalysis(contest);
    if (!visibility.showsMistakes(contest.split(), callersTeam)) {
      throw Refusal.forbidden(
          "Mistakes are listed only where you can download the texts with their labels.");
    }
    DraftSplit split = datasets.asDraft(contest.split()).get();
    short[] gold = split.gold();
    LabelSet names = split.labels();
    IntPredicate ofGold = matching(wanted.label, names);
    IntPredicate ofPrediction = matching(wanted.predicted, names);
    Function<Integer, @Nullable Double> confidence =
        item -> probabilities == null ? null : probabilities[item * names.size() + labels[item]];
    List<Integer> wrong =
        IntStream.of(contest.track().classes().itemsIn(gold, datasets.decisive(contest.split())))
            .filter(item ->
                labels[item] != gold[item]
                    && ofGold.test(gold[item])
                    && ofPrediction.test(labels[item]))
            .boxed()
            .sorted(
                Comparator.comparingDouble(
                    item -> -Objects.requireNonNullElse(confidence.apply(item), 0.0)))
            .toList();
    return new Analysis.Mistakes(
        wrong.size(),
        Math.max(1, Math.ceilDiv(wrong.size(), PAGE_SIZE)),
        wrong.stream()
            .skip(Math.max(0, wanted.page - 1L) * PAGE_SIZE)
            .limit(PAGE_SIZE)
            .map(item ->
                new Analysis.Mistake(
                    split.items().ids().get(item),
                    split.items().texts().get(item),
                    names.name(gold[item]),
                    names.name(labels[item]),
                    confidence.apply(item)))
            .toList());
  }

  private static IntPredicate matching(@Nullable String name, LabelSet labels) {
    if (name == null || name.isEmpty()) {
      return _ -> true;
    }
    int wanted = labels.indexOf(name);
    if (wanted == LabelSet.NONE) {
      throw Refusal.noSuch("class", name, labels.names());
    }
    return label -> label == wanted;
  }

  /** The items that four in five of the runs got wrong: id, text, label and how many did. */
  public List<List<String>> missed(Visibility organizers, Contest contest, List<short[]> runs) {
    DraftSplit split = datasets.asDraft(contest.split()).get();
    var rows = new ArrayList<List<String>>();
    for (int item : scored(organizers, contest, split)) {
      long wrong = runs.stream().filter(run -> run[item] != split.gold()[item]).count();
      if (wrong >= NEARLY_ALL * runs.size()) {
        rows.add(
            List.of(
                split.items().ids().get(item),
                text(organizers, split, item),
                split.labels().name(split.gold()[item]),
                Long.toString(wrong)));
      }
    }
    return rows;
  }

  /** Those that they got wrong in the same way, the most agreed first. */
  public List<Review.Suspect> suspects(Visibility organizers, Contest contest, List<short[]> runs) {
    if (runs.size() < FEWEST_TEAMS) {
      return List.of();
    }
    DraftSplit split = datasets.asDraft(contest.split()).get();
    var suspects = new ArrayList<Review.Suspect>();
    int[] votes = new int[split.labels().size()];
    for (int item : scored(organizers, contest, split)) {
      Arrays.fill(votes, 0);
      short favourite = 0;
      for (short[] run : runs) {
        favourite = ++votes[run[item]] > votes[favourite] ? run[item] : favourite;
      }
      if (favourite != split.gold()[item] && votes[favourite] >= NEARLY_ALL * runs.size()) {
        suspects.add(
            new Review.Suspect(
                split.items().ids().get(item),
                text(organizers, split, item),
                split.labels().name(split.gold()[item]),
                split.labels().name(favourite),
                votes[favourite]));
      }
    }
    return suspects.stream()
        .sorted(Comparator.comparingInt(Review.Suspect::teams).reversed())
        .limit(MOST_SUSPECTS)
        .toList();
  }

  private static int[] scored(Visibility organizers, Contest contest, DraftSplit split) {
    return contest.track().classes().itemsIn(split.gold(), _ -> organizers.organizing());
  }

  private static String text(Visibility organizers, DraftSplit split, int item) {
    return organizers.passesDataOn() ? split.items().texts().get(item) : "";
  }
}
