package org.holdout.protocol;

/** What an account may do on the site. Each role includes those before it. */
public enum Role {
  PARTICIPANT,
  /** May create tasks, and organizes those. */
  ORGANIZER,
  /** May also add benchmarks and accounts, but sees no more of another's task than anyone does. */
  ADMINISTRATOR
}
