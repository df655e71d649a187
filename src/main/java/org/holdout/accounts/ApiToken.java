package org.holdout.accounts;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A script's key to an account. Only its hash is stored. */
@Entity
class ApiToken {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long accountId;
  String name;
  String hash;
  Instant createdAt;
  @Nullable Instant revokedAt;

  protected ApiToken() {}

  ApiToken(long accountId, String name, String token, Instant now) {
    this.accountId = accountId;
    this.name = name;
    hash = Tokens.hash(token);
    createdAt = now;
  }
}
