package org.holdout.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The runs that a team has left in one track and phase. Null is unlimited. */
public record Quota(@Nullable Long left, @Nullable Long leftToday, Instant dayEnds) {}
