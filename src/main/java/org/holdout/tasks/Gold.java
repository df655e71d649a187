package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import org.hibernate.annotations.Immutable;
import org.holdout.scoring.Packed;
import org.jspecify.annotations.Nullable;

/** The labels of a split, and which items are in its public part. It stays inside this package. */
@Entity
@Immutable
class Gold {
  @Id long splitId;
  byte[] labels;
  byte @Nullable [] publicPart;
  List<String> ignoredIds;

  protected Gold() {}

  Gold(Split split, DraftSplit draft) {
    splitId = split.id;
    labels = Packed.of(draft.gold());
    publicPart = draft.publicPart() == null ? null : draft.publicPart().toByteArray();
    ignoredIds = draft.ignoredIds();
  }
}
