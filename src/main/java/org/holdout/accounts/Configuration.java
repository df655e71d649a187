package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.Variables;

/** Gives the application the settings that {@code serve} has checked. */
@ApplicationScoped
class Configuration {
  @Produces
  @Singleton
  AccountSettings settings(Variables variables) {
    return AccountSettings.read(variables);
  }
}
