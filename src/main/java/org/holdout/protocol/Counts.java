package org.holdout.protocol;

/** Which of a team's scored runs stands on the board. */
public enum Counts {
  BEST("A team's best run counts."),
  LAST("A team's last run counts."),
  CHOSEN("A team chooses the run that counts, or else its last does.");

  private final String meaning;

  Counts(String meaning) {
    this.meaning = meaning;
  }

  public String meaning() {
    return meaning;
  }
}
