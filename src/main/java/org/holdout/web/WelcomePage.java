package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Objects;
import org.holdout.accounts.Credentials;
import org.holdout.accounts.PasswordLinks;
import org.holdout.protocol.AccountView;
import org.jspecify.annotations.Nullable;

/** Where a one-time link leads: its holder chooses a password, and for a new account the name. */
@Named
@RequestScoped
@At(path = "/welcome", view = "welcome")
public class WelcomePage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Credentials credentials;
  @Inject PasswordLinks links;
  private @Nullable AccountView owner;

  @Override
  public void load() {
    owner = links.owner(key());
    form.getTyped().put("name", owner.name());
  }

  public @Nullable AccountView getOwner() {
    return owner;
  }

  public void choose() throws IOException {
    visit.attempt(() -> {
      visit.signIn(
          credentials.followLink(key(), form.text("name"), form.text("password"), visit.sender()));
      visit.redirect("/");
    });
  }

  private String key() {
    return Objects.toString(visit.parameter("key"), "");
  }
}
