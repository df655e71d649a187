package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.text.Normalizer;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.holdout.protocol.AccountView;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.NewAccount;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Role;
import org.holdout.storage.Locks;

/** The site's accounts, their names and their roles. */
@ApplicationScoped
@Transactional
public class Accounts {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._-]{0,39}");

  @PersistenceContext EntityManager entities;
  @Inject Tokens tokens;
  @Inject MailedKeys keys;
  @Inject Locks locks;
  @Inject Clock clock;

  public NewAccount add(Caller caller, NewAccount.Request request) {
    caller.requireAdministrator();
    Account account =
        create(request.name(), request.organizer() ? Role.ORGANIZER : Role.PARTICIPANT);
    String key = DataFolder.newSecret();
    account.offerLink(key, clock.instant());
    String token = tokens.issue(account.caller(), "first token");
    return new NewAccount(account.name, account.role, "/welcome?key=" + key, token);
  }

  public List<Caller> all(Caller caller) {
    caller.requireAdministrator();
    return entities
        .createQuery(
            "select id, name, role from Account where deletedAt is null order by lower(name)",
            Caller.class)
        .getResultList();
  }

  /** One's own account, or for an administrator any. */
  public AccountView view(Caller caller, long id) {
    caller.requireSignedIn();
    if (id != caller.id()) {
      caller.requireAdministrator();
    }
    return find(id, LockModeType.NONE).orElseThrow(Accounts::noSuchAccount).view();
  }

  /** Lets an account create tasks, or no longer. It goes on organizing those that it has. */
  public void setOrganizer(Caller caller, long id, boolean organizer) {
    caller.requireAdministrator();
    Account account = lock(id).orElse(null);
    if (account == null || account.role == Role.ADMINISTRATOR) {
      throw Refusal.notFound("There is no such participant or organizer.");
    }
    account.role = organizer ? Role.ORGANIZER : Role.PARTICIPANT;
  }

  public List<String> names(Collection<Long> ids) {
    return entities
        .createQuery("select name from Account where id in :ids order by name", String.class)
        .setParameter("ids", ids)
        .getResultList();
  }

  public Optional<Long> idOf(String name) {
    return named(name).map(account -> account.id);
  }

  /** The account of a browser session, or a visitor once its password has changed or it is gone. */
  public Caller caller(SignIn signIn) {
    return find(signIn.account(), LockModeType.NONE)
        .filter(account -> account.signIn().equals(signIn))
        .map(Account::caller)
        .orElse(Caller.VISITOR);
  }

  Account create(String name, Role role) {
    var account = new Account(freeName(name), role, clock.instant());
    entities.persist(account);
    return account;
  }

  void rename(Account account, String name) {
    if (!tidy(name).equalsIgnoreCase(account.name)) {
      account.name = freeName(name);
    }
  }

  SignIn setPasswordHash(long id, String passwordHash) {
    Account account = locked(id);
    account.setPasswordHash(passwordHash);
    keys.revoke(id, MailedKeys.Purpose.RESET);
    return account.signIn();
  }

  void seenAt(long id, Sender sender) {
    locked(id).usualSender = sender.hash();
  }

  /**
   * Each change starts here. It writes the whole row, which could undo another's, or a deletion.
   */
  Optional<Account> lock(long id) {
    return find(id, LockModeType.PESSIMISTIC_WRITE);
  }

  Account locked(long id) {
    return lock(id).orElseThrow(Accounts::noSuchAccount);
  }

  Optional<Account> named(String typed) {
    String name = tidy(typed);
    if (!NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    return entities
        .createQuery("from Account where lower(name) = lower(:name)", Account.class)
        .setParameter("name", name)
        .getResultList()
        .stream()
        .findFirst();
  }

  private String freeName(String typed) {
    String name = tidy(typed);
    if (!NAME.matcher(name).matches()) {
      throw Refusal.invalid(
          "A name has up to 40 letters, digits, dots, hyphens or underscores, and starts with a letter or digit.");
    }
    locks.take("account " + name);
    if (named(name).isPresent()) {
      throw Refusal.conflict("The name '%s' is taken.".formatted(name));
    }
    return name;
  }

  private Optional<Account> find(long id, LockModeType lock) {
    return Optional.ofNullable(entities.find(Account.class, id, lock))
        .filter(account -> account.deletedAt == null);
  }

  private static Refusal noSuchAccount() {
    return Refusal.notFound("There is no such account.");
  }

  static Refusal spentLink() {
    return Refusal.notFound("This link was used already, or has expired.");
  }

  static String tidy(String name) {
    return Normalizer.normalize(name.strip(), Normalizer.Form.NFKC);
  }
}
