package org.holdout.submissions;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.hibernate.annotations.Immutable;
import org.holdout.formats.ReadPredictions;
import org.holdout.protocol.Json;
import org.holdout.scoring.Packed;
import org.holdout.tasks.Split;
import org.jspecify.annotations.Nullable;

/**
 * A label for each item of a split, from a file or a model. Kept so that it can be scored again.
 */
@Entity
@Immutable
class Predictions {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long submissionId;
  long splitId;
  byte[] labels;
  byte @Nullable [] probabilities;

  String receipt;

  protected Predictions() {}

  Predictions(Submission submission, Split split, ReadPredictions read) {
    submissionId = submission.id;
    splitId = split.id();
    labels = Packed.of(read.labels());
    probabilities = read.probabilities() == null ? null : Packed.of(read.probabilities());
    receipt = Json.write(read.receipt());
  }
}
