package org.holdout.submissions;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.holdout.scoring.LabelSet;
import org.holdout.scoring.Packed;
import org.holdout.storage.Sql;
import org.holdout.tasks.Contest;
import org.holdout.tasks.Datasets;
import org.holdout.tasks.Split;
import org.jspecify.annotations.Nullable;

/** Reads stored predictions back, in the order of whichever version of their split is asked for. */
@ApplicationScoped
@Transactional(Transactional.TxType.MANDATORY)
public class StoredRuns {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Run(long id, long submission, short[] labels, double @Nullable [] probabilities) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stored(
      long id, long submission, long split, byte[] labels, byte @Nullable [] probabilities) {}

  @PersistenceContext EntityManager entities;
  @Inject Datasets datasets;
  @Inject Sql sql;

  public List<short[]> labelsOf(Contest contest, List<Evaluation> evaluations) {
    return reader(contest, false)
        .apply(evaluations.stream().map(each -> each.predictionsId).toList())
        .stream()
        .map(Run::labels)
        .toList();
  }

  Run of(Contest contest, Evaluation evaluation) {
    return reader(contest, true).apply(List.of(evaluation.predictionsId)).getFirst();
  }

  /** From the ids of predictions to their runs, in the same order. */
  Function<List<Long>, List<Run>> reader(Contest contest, boolean withProbabilities) {
    int width = contest.track().classes().labels().size();
    var positions = new HashMap<Long, int[]>();
    return ids ->
        sql
            .list(
                Stored.class,
                """
                select id, submission_id, split_id, labels, case when ?2 then probabilities end
                from unnest(?1) with ordinality wanted (id, place) join predictions using (id) order by place\
                """,
                ids.toArray(Long[]::new),
                withProbabilities)
            .stream()
            .map(stored -> {
              int[] from =
                  positions.computeIfAbsent(
                      stored.split,
                      split ->
                          datasets.positions(contest.split(), entities.find(Split.class, split)));
              return new Run(
                  stored.id,
                  stored.submission,
                  moved(Packed.labels(stored.labels), from),
                  stored.probabilities == null
                      ? null
                      : moved(Packed.probabilities(stored.probabilities), from, width));
            })
            .toList();
  }

  private static short[] moved(short[] labels, int[] from) {
    short[] moved = new short[from.length];
    for (int item = 0; item < from.length; item++) {
      moved[item] = from[item] < 0 ? LabelSet.NONE : labels[from[item]];
    }
    return moved;
  }

  private static double[] moved(double[] probabilities, int[] from, int width) {
    double[] moved = new double[from.length * width];
    for (int item = 0; item < from.length; item++) {
      if (from[item] >= 0) {
        System.arraycopy(probabilities, from[item] * width, moved, item * width, width);
      }
    }
    return moved;
  }
}
