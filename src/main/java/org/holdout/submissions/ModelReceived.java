package org.holdout.submissions;

/** Fired inside the transaction that accepts a model, which must now be run on this split. */
public record ModelReceived(long submission, long split, long team, boolean needsGpu) {}
