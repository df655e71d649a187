package org.holdout.protocol;

import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.jspecify.annotations.Nullable;

/**
 * How far a run's figure in its track's metric could be off, on another sample of such items.
 *
 * @param whyNone given in place of the interval
 */
public record Uncertainty(Metric metric, @Nullable Interval interval, @Nullable String whyNone) {}
