package org.holdout.tasks;

import org.holdout.scoring.Tally;
import org.jspecify.annotations.Nullable;

/**
 * Predictions held against the gold. Only {@link Visibility} turns one into scores for a reader.
 *
 * @param decisive on the private part if the split has parts, and otherwise on all of it
 */
public record Outcome(Tally decisive, @Nullable Tally publicPart) {}
