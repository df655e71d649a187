package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Role;
import org.holdout.storage.Locks;

/**
 * The account that a new site starts with. Whoever can read the data folder acts as it through the
 * token there, and gives it a name and a password through the link that {@code serve} prints.
 */
@ApplicationScoped
@Transactional(rollbackOn = IOException.class)
public class FirstAdministrator {
  /** The account, and whether this start created it. */
  public record Prepared(Caller caller, boolean firstStart) {}

  private static final String TOKEN_NAME = "admin-token in the data folder";

  @PersistenceContext EntityManager entities;
  @Inject Accounts accounts;
  @Inject DataFolder data;
  @Inject Locks locks;
  @Inject Clock clock;

  public Prepared prepare() throws IOException {
    // Nodes may start at the same time.
    locks.take("first administrator");
    Account existing =
        entities
            .createQuery("from Account where role = ADMINISTRATOR order by id", Account.class)
            .setMaxResults(1)
            .getSingleResultOrNull();
    Account account = existing != null ? existing : accounts.create("admin", Role.ADMINISTRATOR);
    if (account.passwordHash == null) {
      account.offerLink(DataFolder.secret(data.setupKey()), clock.instant());
    } else {
      Files.deleteIfExists(data.setupKey());
    }
    adoptToken(account, DataFolder.secret(data.adminToken()));
    return new Prepared(account.caller(), existing == null);
  }

  /** A token that the database has not seen means that the file was deleted to replace it. */
  private void adoptToken(Account account, String token) {
    if (!entities
        .createQuery("from ApiToken where hash = :hash", ApiToken.class)
        .setParameter("hash", Tokens.hash(token))
        .getResultList()
        .isEmpty()) {
      return;
    }
    entities
        .createQuery(
            """
            update ApiToken set revokedAt = :now
            where accountId = :account and name = :name and revokedAt is null\
            """)
        .setParameter("now", clock.instant())
        .setParameter("account", account.id)
        .setParameter("name", TOKEN_NAME)
        .executeUpdate();
    entities.persist(new ApiToken(account.id, TOKEN_NAME, token, clock.instant()));
  }
}
