package org.holdout.protocol;

/** Who finds a task: its organizers, those with its address, or everyone. */
public enum Audience {
  DRAFT,
  UNLISTED,
  PUBLIC
}
