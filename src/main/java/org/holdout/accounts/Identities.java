package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import org.holdout.protocol.Refusal;
import org.holdout.storage.Locks;

/**
 * Which account belongs to which of the provider's people. A name or an address never decides that:
 * connecting an account that exists takes its password.
 */
@ApplicationScoped
@Transactional
public class Identities {
  @PersistenceContext EntityManager entities;
  @Inject Accounts accounts;
  @Inject Registration registration;
  @Inject Throttle throttle;
  @Inject Locks locks;

  public Optional<SignIn> signIn(Identity identity) {
    return Optional.ofNullable(
            entities
                .createQuery("from Account where providerIdentity = :hash", Account.class)
                .setParameter("hash", identity.hash())
                .getSingleResultOrNull())
        .map(Account::signIn);
  }

  public SignIn register(Identity identity, String name, Sender sender) {
    throttle.count(List.of(Throttle.Rule.REGISTRATIONS_BY_SENDER.of(sender)));
    requireUnconnected(identity);
    Account account = registration.admit(name);
    account.providerIdentity = identity.hash();
    account.email = identity.email();
    account.emailConfirmed = identity.email() != null;
    return account.signIn();
  }

  public SignIn connect(Identity identity, SignIn proven) {
    requireUnconnected(identity);
    accounts.locked(proven.account()).providerIdentity = identity.hash();
    return proven;
  }

  public void disconnect(Caller caller) {
    caller.requireSignedIn();
    Account account = accounts.locked(caller.id());
    if (account.passwordHash == null) {
      throw Refusal.conflict("This account has no password, so you could not sign in again.");
    }
    account.providerIdentity = null;
  }

  private void requireUnconnected(Identity identity) {
    locks.take("identity " + identity.hash());
    if (signIn(identity).isPresent()) {
      throw Refusal.conflict("You have an account here by now. Sign in again.");
    }
  }
}
