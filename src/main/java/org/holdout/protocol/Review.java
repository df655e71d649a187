package org.holdout.protocol;

import java.util.List;

/**
 * What organizers should know of a board before they publish it.
 *
 * @param teams how many, from the top, the suspects were looked for in
 * @param moves empty unless the split has a public part
 */
public record Review(int teams, List<Suspect> suspects, List<Move> moves) {
  /** An item to which nearly all teams gave one and the same other label. */
  public record Suspect(String id, String text, String label, String predicted, int teams) {}

  /** A team on the public part and on the private one. */
  public record Move(
      String team, int publicRank, int privateRank, double publicScore, double privateScore) {}
}
