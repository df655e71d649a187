package org.holdout.protocol;

/**
 * An account that an administrator made for someone.
 *
 * @param passwordLink the path of a one-time link at which its owner chooses a password
 */
public record NewAccount(String name, Role role, String passwordLink, String token) {
  /** What the administrator asks for. */
  public record Request(String name, boolean organizer) {}
}
