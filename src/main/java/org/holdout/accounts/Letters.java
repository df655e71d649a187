package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.Optional;
import org.holdout.accounts.MailedKeys.Purpose;

/** Writes the letter that was ordered. */
@ApplicationScoped
@Transactional
class Letters {
  @Inject Accounts accounts;
  @Inject MailedKeys keys;

  /** Empty if the account no longer has an address that should get it. */
  Optional<Letter> write(Order order) {
    Account account = accounts.lock(order.account()).orElse(null);
    if (account == null
        || account.email == null
        || account.emailConfirmed == (order.kind() == Order.Kind.CONFIRMATION)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (order.kind()) {
          case CONFIRMATION ->
              new Letter(
                  account.email,
                  "Confirm your address for Holdout",
                  """
                  This address was given for the account '%s'. If that is not yours, ignore this mail.

                  Confirm it within two days, to get news of your tasks and to be able to reset your password:
                  """
                      .formatted(account.name),
                  "/confirm-address?key=" + keys.issue(account.id, Purpose.CONFIRMATION));
          case RESET ->
              new Letter(
                  account.email,
                  "Choose a new password for Holdout",
                  """
                  Someone asked to reset the password of your account '%s'. If it was not you, ignore this mail.

                  Choose a new one within an hour:
                  """
                      .formatted(account.name),
                  "/welcome?key=" + keys.issue(account.id, Purpose.RESET));
          case NOTICE -> new Letter(account.email, order.subject(), order.text(), order.path());
        });
  }
}
