package org.holdout.tasks;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.holdout.corpus.Disclosure;
import org.holdout.corpus.Slicing;
import org.holdout.protocol.Analysis;
import org.holdout.scoring.Classes;
import org.holdout.scoring.ConfusionMatrix;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.scoring.RocCurve;
import org.holdout.scoring.Tally;
import org.jspecify.annotations.Nullable;

/** A run's figures on parts of a split: slices of its texts, and ROC curves. */
@ApplicationScoped
@Transactional(Transactional.TxType.MANDATORY)
public class Breakdowns {
  private static final int RESAMPLES = 2_000;
  private static final int MOST_CURVES = 12;

  /** A fine curve would list the labels, which are not served even if they are public elsewhere. */
  private static final int STEPS_ON_HIDDEN_LABELS = 10;

  private static final int STEPS = 200;

  private final Cache<List<Long>, List<Slicing>> slicings =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
          .weigher(
              (List<Long> _, List<Slicing> all) -> all.size() * all.getFirst().groupOfItem().length)
          .build();

  @Inject Datasets datasets;

  public Analysis of(
      Visibility visibility,
      Optional<Team> callersTeam,
      Contest contest,
      short[] labels,
      double @Nullable [] probabilities) {
    visibility.requireAnalysis(contest);
    Split split = contest.split();
    Classes classes = contest.track().classes();
    short[] gold = datasets.gold(split);
    int[] items = classes.itemsIn(gold, datasets.decisive(split));
    boolean open = visibility.showsItemsOf(split);
    var disclosure = new Disclosure(items.length);
    var slices = new ArrayList<Analysis.Slice>();
    int withheld = 0;
    for (Slicing slicing : slicings(contest)) {
      for (int group = 0; group < slicing.groups().size(); group++) {
        var places = new BitSet();
        var members = new BitSet();
        for (int place = 0; place < items.length; place++) {
          if (slicing.groupOfItem()[items[place]] == group) {
            places.set(place);
            members.set(items[place]);
          }
        }
        if (places.isEmpty() || places.cardinality() == items.length) {
          continue;
        }
        if (open || disclosure.admits(places)) {
          slices.add(
              slice(
                  slicing,
                  group,
                  Tally.of(classes, gold, labels, null, members::get),
                  contest.track()));
        } else {
          withheld++;
        }
      }
      disclosure.nextSlicing();
    }
    int step =
        open
            ? Math.max(1, items.length / STEPS)
            : Math.max(Disclosure.FEWEST_ITEMS, items.length / STEPS_ON_HIDDEN_LABELS);
    return new Analysis(
        slices,
        withheld,
        probabilities == null
                || classes.scored().size() > MOST_CURVES
                || !visibility.showsCurvesOn(split)
            ? List.of()
            : RocCurve.of(classes, gold, probabilities, items, step),
        visibility.showsMistakes(split, callersTeam));
  }

  private static Analysis.Slice slice(Slicing slicing, int group, Tally tally, Track track) {
    ConfusionMatrix matrix = tally.matrix();
    return new Analysis.Slice(
        slicing.title(),
        slicing.groups().get(group),
        matrix.items(),
        Metric.ACCURACY.of(tally).orElseThrow(),
        Interval.of(matrix, List.of(Metric.ACCURACY), RESAMPLES).get(Metric.ACCURACY),
        Interval.obstacle(matrix, track.metric).isEmpty()
            ? track.metric.of(tally).orElseThrow()
            : null);
  }

  private List<Slicing> slicings(Contest contest) {
    Split split = contest.split();
    Optional<Split> train =
        contest
            .track()
            .dataset
            .findSplit("train")
            .filter(found -> found.id != split.id && !found.labelsHidden);
    Supplier<DraftSplit> items = datasets.asDraft(split);
    Optional<Supplier<DraftSplit>> seen = train.map(datasets::asDraft);
    return slicings.get(
        List.of(split.id, train.map(Split::id).orElse(0L)),
        _ -> {
          DraftSplit read = items.get();
          return Slicing.of(
              read.items().texts(),
              read.tags(),
              seen.map(each -> each.get().distinctTexts()).orElse(null));
        });
  }
}
