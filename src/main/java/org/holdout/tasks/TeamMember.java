package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import org.holdout.accounts.Caller;

/** An account's place in a team. It has at most one in each task. */
@Entity
class TeamMember {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long teamId;
  long taskId;
  long accountId;
  Instant joinedAt;

  protected TeamMember() {}

  TeamMember(Team team, Caller member, Instant now) {
    teamId = team.id;
    taskId = team.taskId;
    accountId = member.id();
    joinedAt = now;
  }
}
