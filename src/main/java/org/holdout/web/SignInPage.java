package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.accounts.Credentials;

/** Signing in with a password. */
@Named
@RequestScoped
@At(path = "/sign-in", view = "sign-in")
public class SignInPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Credentials credentials;

  /** Whether a form led here, because its sender's session had ended. */
  public boolean isUnsent() {
    return visit.parameter("unsent") != null;
  }

  public void signIn() throws IOException {
    visit.attempt(() -> {
      visit.signIn(credentials.signIn(form.text("name"), form.text("password"), visit.sender()));
      visit.redirect(visit.next());
    });
  }
}
