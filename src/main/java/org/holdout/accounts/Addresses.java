package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Locale;
import org.holdout.accounts.MailedKeys.Purpose;
import org.holdout.accounts.Throttle.Rule;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.Refusal;

/**
 * The accounts' e-mail addresses. Until one is confirmed, it gets nothing but the request for that.
 */
@ApplicationScoped
@Transactional
public class Addresses {
  @PersistenceContext EntityManager entities;
  @Inject Accounts accounts;
  @Inject MailedKeys keys;
  @Inject Outbox outbox;
  @Inject Throttle throttle;

  /** The name of the account whose address this key would confirm. */
  public String awaiting(String key) {
    return accounts.locked(owner(key)).name;
  }

  public void confirm(String key) {
    Account account = accounts.locked(owner(key));
    // Again, since the address may have changed while this waited for the lock.
    keys.revoke(owner(key), Purpose.CONFIRMATION);
    account.emailConfirmed = true;
  }

  /** Answers alike, and as quickly, whether or not an account has this address. */
  public void askForReset(String typed, Sender sender) {
    String address = checked(typed).toLowerCase(Locale.ROOT);
    throttle.count(List.of(Rule.RESETS_BY_SENDER.of(sender), Rule.RESETS_TO_ADDRESS.of(address)));
    List<Long> owners =
        entities
            .createQuery(
                "select id from Account where lower(email) = :address and emailConfirmed",
                Long.class)
            .setParameter("address", address)
            .getResultList();
    for (long owner : owners.isEmpty() ? List.of(Caller.VISITOR.id()) : owners) {
      outbox.add(Order.reset(owner));
    }
  }

  /** An empty address removes the present one. The same one, if unconfirmed, is mailed again. */
  void change(long id, String typed) {
    Account account = accounts.locked(id);
    String address = typed.isBlank() ? null : checked(typed);
    if (address == null || !address.equals(account.email)) {
      keys.revoke(id, Purpose.values());
      account.email = address;
      account.emailConfirmed = false;
    }
    if (address != null && !account.emailConfirmed) {
      throttle.count(
          List.of(
              Rule.CONFIRMATIONS_BY_ACCOUNT.of(id),
              Rule.CONFIRMATIONS_TO_ADDRESS.of(address.toLowerCase(Locale.ROOT))));
      outbox.add(Order.confirmation(id));
    }
  }

  void mail(@Observes Notice notice) {
    entities
        .createQuery("select id from Account where id in :ids and emailConfirmed", Long.class)
        .setParameter("ids", notice.accounts())
        .getResultList()
        .forEach(id -> outbox.add(Order.notice(id, notice)));
  }

  private long owner(String key) {
    return keys.owner(key, Purpose.CONFIRMATION).orElseThrow(Accounts::spentLink);
  }

  private static String checked(String typed) {
    if (!AccountSettings.isEmail(typed.strip())) {
      throw Refusal.invalid("Give one e-mail address, such as name@example.org.");
    }
    return typed.strip();
  }
}
