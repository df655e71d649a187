package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Role;
import org.holdout.storage.Sql;

/** People making accounts for themselves, while the administrator lets them. */
@ApplicationScoped
@Transactional
public class Registration {
  @Inject Sql sql;
  @Inject Accounts accounts;
  @Inject Addresses addresses;

  public boolean isOpen() {
    return sql.list(Boolean.class, "select open from registration").getFirst();
  }

  public void requireOpen() {
    if (!isOpen()) {
      throw Refusal.forbidden("Registration is closed. The administrator can make you an account.");
    }
  }

  public void setOpen(Caller caller, boolean open) {
    caller.requireAdministrator();
    sql.update("update registration set open = ?1", open);
  }

  SignIn register(String name, String passwordHash, String email, Sender sender) {
    Account account = admit(name);
    account.setPasswordHash(passwordHash);
    addresses.change(account.id, email);
    return account.signInFrom(sender);
  }

  Account admit(String name) {
    requireOpen();
    return accounts.create(name, Role.PARTICIPANT);
  }
}
