package org.holdout.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A team, as its members and the task's organizers see it.
 *
 * @param invitation the path at which others join it; for its members only
 * @param reason why it was disqualified
 * @param runs all its submissions
 */
public record Membership(
    String task,
    String team,
    String affiliation,
    State state,
    List<String> members,
    @Nullable String invitation,
    @Nullable String reason,
    @Nullable String mergedInto,
    long runs) {

  /** Only an approved team downloads, submits and is ranked. */
  public enum State {
    PENDING,
    APPROVED,
    DISQUALIFIED,
    MERGED,
    /** Not a team of people: it holds a benchmark's reference models. */
    REFERENCE
  }

  /**
   * A request to found a team, to rename one's own, or with the key of an invitation to join
   * another.
   */
  public record Request(
      boolean acceptTerms,
      @Nullable String name,
      @Nullable String affiliation,
      @Nullable String invitation) {}

  /** Several teams, as one answer. */
  public record Listing(List<Membership> teams) {}
}
