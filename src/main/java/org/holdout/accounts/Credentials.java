package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.holdout.accounts.Throttle.Rule;
import org.holdout.protocol.AccountView;
import org.holdout.protocol.Refusal;

/** Everything that takes a password. Hashing is slow, so it is done outside any transaction. */
@ApplicationScoped
public class Credentials {
  @Inject Accounts accounts;
  @Inject Registration registration;
  @Inject PasswordLinks links;
  @Inject Addresses addresses;
  @Inject Departures departures;
  @Inject Throttle throttle;

  /** The address may be empty. */
  public SignIn register(String name, String password, String email, Sender sender) {
    throttle.count(List.of(Rule.REGISTRATIONS_BY_SENDER.of(sender)));
    return registration.register(name, Passwords.hash(password), email, sender);
  }

  public SignIn signIn(String name, String password, Sender sender) {
    Account account = accounts.named(name).orElse(null);
    String whom = (account == null ? Accounts.tidy(name) : account.name).toLowerCase(Locale.ROOT);
    var guesses = new ArrayList<Throttle.Counter>();
    guesses.add(Rule.GUESSES_BY_SENDER.of(sender));
    guesses.add(Rule.GUESSES_BY_SENDER_AT_NAME.of(sender + whom));
    // Strangers can use up this one, so it does not hold where the owner last signed in.
    if (account == null || !sender.hash().equals(account.usualSender)) {
      guesses.add(Rule.GUESSES_AT_NAME.of(whom));
    }
    throttle.count(guesses);
    if (!Passwords.matches(password, account == null ? null : account.passwordHash)
        || account == null) {
      throw Refusal.invalid("The name or the password is wrong.");
    }
    throttle.forgive(guesses);
    accounts.seenAt(account.id, sender);
    return account.signIn();
  }

  public SignIn followLink(String key, String name, String password, Sender sender) {
    return links.follow(key, name, Passwords.hash(password), sender);
  }

  public SignIn changePassword(Caller caller, String current, String next) {
    if (!prove(caller, current).hasPassword()) {
      throw Refusal.invalid(
          "This account has no password. The administrator can give you a link for choosing one.");
    }
    return accounts.setPasswordHash(caller.id(), Passwords.hash(next));
  }

  /** It takes the password, because whoever has the address can reset that. */
  public void changeAddress(Caller caller, String password, String email) {
    addresses.change(prove(caller, password).id(), email);
  }

  /** One's own account, with its password, or as an administrator somebody else's. */
  public void delete(Caller caller, long id, String password) {
    if (id == caller.id()) {
      prove(caller, password);
    } else {
      caller.requireAdministrator();
    }
    departures.erase(id);
  }

  /** Requires the caller's password, if the account has one. */
  private AccountView prove(Caller caller, String password) {
    caller.requireSignedIn();
    Account account = accounts.locked(caller.id());
    if (account.passwordHash != null) {
      var guesses = List.of(Rule.GUESSES_WHILE_SIGNED_IN.of(account.id));
      throttle.count(guesses);
      if (!Passwords.matches(password, account.passwordHash)) {
        throw Refusal.invalid("The current password is wrong.");
      }
      throttle.forgive(guesses);
    }
    return account.view();
  }
}
