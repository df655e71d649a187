package org.holdout.tasks;

import org.holdout.accounts.Caller;

/** A benchmark of the catalog has become a task. */
public record BenchmarkAdded(Caller administrator, String task) {}
