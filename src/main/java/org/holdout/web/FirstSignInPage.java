package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.accounts.Credentials;
import org.holdout.accounts.Identities;
import org.holdout.accounts.Identity;
import org.holdout.accounts.SignIn;
import org.holdout.protocol.Refusal;

/** Someone new from the OpenID provider makes an account, or connects the one that they have. */
@Named
@RequestScoped
@At(path = "/sign-in/first", view = "first-sign-in")
public class FirstSignInPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Identities identities;
  @Inject Credentials credentials;

  @Override
  public void load() {
    form.getTyped().put("chosenName", identity().name());
  }

  public void register() throws IOException {
    visit.attempt(
        () -> enter(identities.register(identity(), form.text("chosenName"), visit.sender())));
  }

  public void connect() throws IOException {
    visit.attempt(() -> {
      SignIn proven = credentials.signIn(form.text("name"), form.text("password"), visit.sender());
      enter(identities.connect(identity(), proven));
    });
  }

  private void enter(SignIn signIn) {
    visit.signIn(signIn);
    visit.redirect(visit.next());
  }

  private Identity identity() {
    return visit.kept(Identity.class).orElseThrow(() -> Refusal.signInFirst("Sign in again."));
  }
}
