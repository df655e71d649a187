package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.util.List;
import org.holdout.protocol.AccountView;
import org.holdout.protocol.DataFolder;

/** One-time links for choosing a password, whether an administrator or a mail handed them over. */
@ApplicationScoped
@Transactional
public class PasswordLinks {
  @PersistenceContext EntityManager entities;
  @Inject Accounts accounts;
  @Inject MailedKeys keys;
  @Inject Event<Notice> notices;
  @Inject Clock clock;

  /** Replaces the last one issued. The present password works until the link is used. */
  public AccountView.Link issue(Caller caller, long id) {
    caller.requireAdministrator();
    Account account = accounts.locked(id);
    String key = DataFolder.newSecret();
    account.offerLink(key, clock.instant());
    notices.fire(
        new Notice(
            List.of(id),
            "A password link was issued for your Holdout account",
            """
            The administrator %s issued a link for choosing a new password for your account '%s'.
            If you did not ask for it, change your password, which cancels the link:
            """
                .formatted(caller.name(), account.name),
            "/account"));
    return new AccountView.Link("/welcome?key=" + key);
  }

  public AccountView owner(String key) {
    return accounts.locked(ownerId(key)).view();
  }

  /** Only someone who has never signed in may choose the name too. */
  SignIn follow(String key, String name, String passwordHash, Sender sender) {
    Account account = accounts.locked(ownerId(key));
    // Again, since the link may have been used while this waited for the lock.
    long id = ownerId(key);
    if (account.view().unclaimed()) {
      accounts.rename(account, name);
    }
    accounts.setPasswordHash(id, passwordHash);
    return account.signInFrom(sender);
  }

  private long ownerId(String key) {
    return entities
        .createQuery(
            "select id from Account where linkHash = :hash and linkExpiresAt > :now", Long.class)
        .setParameter("hash", Tokens.hash(key))
        .setParameter("now", clock.instant())
        .getResultList()
        .stream()
        .findFirst()
        .or(() -> keys.owner(key, MailedKeys.Purpose.RESET))
        .orElseThrow(Accounts::spentLink);
  }
}
