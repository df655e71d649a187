package org.holdout.tasks;

/** Fired inside the transaction that gives a track another metric. An observer may refuse. */
public record MetricChanged(Track track) {}
