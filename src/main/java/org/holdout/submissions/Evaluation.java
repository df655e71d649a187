package org.holdout.submissions;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import java.time.Instant;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.Classes;
import org.holdout.scoring.ConfusionMatrix;
import org.holdout.scoring.Metric;
import org.holdout.scoring.ProbabilityScores;
import org.holdout.scoring.Tally;
import org.holdout.tasks.Contest;
import org.holdout.tasks.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Predictions scored against one dataset version. Every figure of labels is derived from its
 * matrices; the two scores are stored as well so that the database can pick each team's best run.
 */
@Entity
public class Evaluation {
  @Id
  @GeneratedValue(strategy = GenerationType.SEQUENCE)
  @SequenceGenerator(sequenceName = "evaluation_id", allocationSize = 50)
  long id;

  long submissionId;
  long predictionsId;
  long splitId;
  int[] finalCells;
  double finalScore;
  int @Nullable [] publicCells;
  @Nullable Double publicScore;
  @Nullable Double finalRocAuc;
  @Nullable Double finalLogLoss;
  @Nullable Double publicRocAuc;
  @Nullable Double publicLogLoss;
  Instant createdAt;

  protected Evaluation() {}

  Evaluation(long submissionId, long predictionsId, Contest contest, Outcome outcome, Instant now) {
    this.submissionId = submissionId;
    this.predictionsId = predictionsId;
    splitId = contest.split().id();
    Tally decisive = outcome.decisive();
    finalCells = decisive.matrix().cells();

    finalRocAuc = orNull(Metric.ROC_AUC.of(decisive));
    finalLogLoss = orNull(Metric.LOG_LOSS.of(decisive));
    Tally publicPart = outcome.publicPart();
    if (publicPart != null) {
      publicCells = publicPart.matrix().cells();

      publicRocAuc = orNull(Metric.ROC_AUC.of(publicPart));
      publicLogLoss = orNull(Metric.LOG_LOSS.of(publicPart));
    }
    createdAt = now;
    rankBy(contest.track().metric(), outcome);
  }

  final void rankBy(Metric metric, Outcome outcome) {
    Supplier<Refusal> lacking =
        () ->
            Refusal.conflict(
                "Submission %d has no probabilities, so it cannot be ranked by %s."
                    .formatted(submissionId, metric.title()));
    finalScore = metric.of(outcome.decisive()).orElseThrow(lacking);
    publicScore =
        outcome.publicPart() == null ? null : metric.of(outcome.publicPart()).orElseThrow(lacking);
  }

  public long submissionId() {
    return submissionId;
  }

  /** The track's metric on the decisive part. It is for ordering, and never for a reader. */
  public double finalScore() {
    return finalScore;
  }

  public Outcome outcome(Classes classes) {
    return new Outcome(
        tally(classes, finalCells, finalRocAuc, finalLogLoss),
        publicCells == null ? null : tally(classes, publicCells, publicRocAuc, publicLogLoss));
  }

  private static Tally tally(
      Classes classes, int[] cells, @Nullable Double rocAuc, @Nullable Double logLoss) {
    return new Tally(
        ConfusionMatrix.ofCells(classes, cells),
        rocAuc == null || logLoss == null ? null : new ProbabilityScores(rocAuc, logLoss));
  }

  private static @Nullable Double orNull(OptionalDouble value) {
    return value.isPresent() ? value.getAsDouble() : null;
  }
}
