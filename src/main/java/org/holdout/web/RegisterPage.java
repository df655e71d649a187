package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.accounts.Credentials;
import org.holdout.accounts.Registration;

/** Making an account with a password. */
@Named
@RequestScoped
@At(path = "/register", view = "register")
public class RegisterPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Registration registration;
  @Inject Credentials credentials;

  @Override
  public void load() {
    registration.requireOpen();
  }

  public void register() throws IOException {
    visit.attempt(() -> {
      visit.signIn(
          credentials.register(
              form.text("name"), form.text("password"), form.text("email"), visit.sender()));
      visit.redirect(visit.next());
    });
  }
}
