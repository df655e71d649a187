package org.holdout.accounts;

import org.holdout.protocol.Refusal;
import org.holdout.protocol.Role;

/**
 * Who a use case is acting for.
 *
 * @param previewing whether an organizer has asked to see their tasks as a participant does
 */
public record Caller(long id, String name, Role role, boolean previewing) {
  /** Someone who is not signed in. No account has this id. */
  public static final Caller VISITOR = new Caller(0, "", Role.PARTICIPANT);

  public Caller(long id, String name, Role role) {
    this(id, name, role, false);
  }

  public Caller asParticipant() {
    return new Caller(id, name, role, true);
  }

  public boolean signedIn() {
    return id != VISITOR.id;
  }

  public boolean mayOrganize() {
    return role != Role.PARTICIPANT;
  }

  public boolean administrator() {
    return role == Role.ADMINISTRATOR;
  }

  public void requireSignedIn() {
    if (!signedIn()) {
      throw Refusal.signInFirst("This needs an account. Sign in, or send an API token.");
    }
  }

  public void requireOrganizer() {
    requireSignedIn();
    if (!mayOrganize()) {
      throw Refusal.forbidden("Only organizers can do this. An administrator can make you one.");
    }
  }

  public void requireAdministrator() {
    requireSignedIn();
    if (!administrator()) {
      throw Refusal.forbidden("Only an administrator can do this.");
    }
  }
}
