package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;

/** Issues, checks and revokes API tokens. */
@ApplicationScoped
@Transactional
public class Tokens {
  /** A token as its owner sees it later. */
  public record Listed(long id, String name, Instant createdAt) {}

  @PersistenceContext EntityManager entities;
  @Inject Clock clock;

  /** A token is random and long, so unlike a password it needs no slow hash. */
  public static String hash(String token) {
    return DigestUtils.sha256Hex(token);
  }

  /** Returns the new token, which cannot be read again. */
  public String issue(Caller owner, String name) {
    owner.requireSignedIn();
    if (!name.strip().matches("\\P{Cc}{1,60}")) {
      throw Refusal.invalid("Give the token a name of up to 60 characters, such as 'laptop'.");
    }
    String token = DataFolder.newSecret();
    entities.persist(new ApiToken(owner.id(), name.strip(), token, clock.instant()));
    return token;
  }

  public Caller owner(String token) {
    return entities
        .createQuery(
            """
            select a from Account a join ApiToken t on t.accountId = a.id
            where t.hash = :hash and t.revokedAt is null and a.deletedAt is null\
            """,
            Account.class)
        .setParameter("hash", hash(token))
        .getResultList()
        .stream()
        .findFirst()
        .orElseThrow(() -> Refusal.signInFirst("This API token is unknown or was revoked."))
        .caller();
  }

  public List<Listed> of(Caller owner) {
    owner.requireSignedIn();
    return entities
        .createQuery(
            """
            select id, name, createdAt from ApiToken
            where accountId = :owner and revokedAt is null order by id\
            """,
            Listed.class)
        .setParameter("owner", owner.id())
        .getResultList();
  }

  public void revoke(Caller owner, long id) {
    ApiToken token = entities.find(ApiToken.class, id);
    if (token == null || token.accountId != owner.id()) {
      throw Refusal.notFound("You have no such token.");
    }
    token.revokedAt = clock.instant();
  }
}
