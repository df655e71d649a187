package org.holdout.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A model run that a worker holds until it finishes or stops renewing.
 *
 * @param attempt fences the lease: calls that name an earlier attempt are refused
 * @param leaseSeconds how long the lease lasts after the claim and after each renewal
 * @param trialSeconds the time limit of the trial, or null if an earlier attempt has passed it
 */
public record RunLease(
    long run,
    int attempt,
    Job job,
    int leaseSeconds,
    @Nullable Integer trialSeconds,
    Allowance allowance) {

  /** What one run may take. */
  public record Allowance(int seconds, long memoryBytes, long modelBytes, int archiveEntries) {
    public static Allowance of(Limits limits) {
      return new Allowance(
          limits.runSeconds(),
          limits.runMemoryBytes(),
          limits.modelBytes(),
          limits.archiveEntries());
    }

    public Allowance within(int fewerSeconds) {
      return new Allowance(fewerSeconds, memoryBytes, modelBytes, archiveEntries);
    }
  }
}
