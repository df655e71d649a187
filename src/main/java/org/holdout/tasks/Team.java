package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Membership;
import org.jspecify.annotations.Nullable;

/** Those who share runs, a quota and a rank in one task. */
@Entity
public class Team {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long taskId;
  String name;
  String affiliation = "";

  @Enumerated(EnumType.STRING)
  Membership.State state;

  boolean admitted;
  @Nullable String reason;
  @Nullable Long mergedInto;
  String invitation = DataFolder.newSecret();
  Instant createdAt;

  protected Team() {}

  Team(Task task, String name, Membership.State state, Instant now) {
    this.state = state;
    admitted = state == Membership.State.APPROVED;
    taskId = task.id;
    this.name = name;
    createdAt = now;
  }

  public long id() {
    return id;
  }

  public String name() {
    return name;
  }

  /** Taken by whatever changes its runs, or must know that they do not change. */
  public String lockOfRuns() {
    return "runs of team " + id;
  }

  /** Undoes a disqualification or a merge. */
  void restore() {
    state = admitted ? Membership.State.APPROVED : Membership.State.PENDING;
    reason = null;
    mergedInto = null;
  }
}
