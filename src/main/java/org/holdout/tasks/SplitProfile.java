package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.Immutable;
import org.holdout.protocol.Json;
import org.holdout.protocol.Profile;

/** A split's profile, made once on import. Apart from the split, which every request loads. */
@Entity
@Immutable
class SplitProfile {
  @Id long splitId;
  String json;

  protected SplitProfile() {}

  SplitProfile(Split split, Profile profile) {
    splitId = split.id;
    json = Json.write(profile);
  }
}
