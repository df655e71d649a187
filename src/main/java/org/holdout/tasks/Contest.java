package org.holdout.tasks;

/**
 * One track in one phase, with the split that it scores: what runs are sent to and a board ranks.
 */
public record Contest(Track track, Phase phase, Split split) {
  public static Contest of(Track track, Phase phase) {
    return new Contest(track, phase, track.dataset.split(phase.split));
  }

  /** Whether its items are divided into a public and a private part. */
  public boolean hasParts() {
    return split.hasParts;
  }

  public Task task() {
    return track.task;
  }
}
