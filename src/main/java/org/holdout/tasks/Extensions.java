package org.holdout.tasks;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One team's own deadlines, by the phase's id. */
public record Extensions(Map<Long, Instant> deadlines) {
  static final Extensions NONE = new Extensions(Map.of());

  /** An extension never closes a phase sooner than it does for everyone. */
  @Nullable Instant closing(Phase phase) {
    Instant own = deadlines.get(phase.id);
    return own != null && phase.closesAt != null && own.isAfter(phase.closesAt)
        ? own
        : phase.closesAt;
  }
}
