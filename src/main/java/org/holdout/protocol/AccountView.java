package org.holdout.protocol;

import org.jspecify.annotations.Nullable;

/**
 * An account as its owner and the administrators see it.
 *
 * @param connected whether it can be signed in to through the OpenID provider
 */
public record AccountView(
    long id,
    String name,
    Role role,
    @Nullable String email,
    boolean emailConfirmed,
    boolean hasPassword,
    boolean connected) {

  /** Whether it was made for someone who has yet to choose how to sign in. */
  public boolean unclaimed() {
    return !hasPassword && !connected;
  }

  /**
   * What an owner sends to change or delete the account. An empty address removes the present one.
   */
  public record Request(@Nullable String email, @Nullable String password) {}

  /** The path of a one-time link at which the owner chooses a password. */
  public record Link(String passwordLink) {}

  /** Whether people can make accounts for themselves. */
  public record Registration(@Nullable Boolean open) {}
}
