package org.holdout.submissions;

/** Fired inside the transaction that replaces a split: no model is to run on it any more. */
public record RunsOutdated(long split) {}
