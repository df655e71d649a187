package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Credentials;
import org.holdout.accounts.Identities;
import org.holdout.accounts.Tokens;
import org.holdout.protocol.AccountView;
import org.jspecify.annotations.Nullable;

/** One's own API tokens, password and address. */
@Named
@RequestScoped
@At(path = "/account", view = "account")
public class AccountPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Tokens tokens;
  @Inject Credentials credentials;
  @Inject Accounts accounts;
  @Inject Identities identities;
  private @Nullable AccountView account;
  private List<Tokens.Listed> listed = List.of();
  private @Nullable String newToken;

  @Override
  public void load() {
    listed = tokens.of(visit.getCaller());
    account = accounts.view(visit.getCaller(), visit.getCaller().id());
    form.getTyped().putIfAbsent("email", Objects.toString(account.email(), ""));
  }

  public @Nullable AccountView getAccount() {
    return account;
  }

  public List<Tokens.Listed> getTokens() {
    return listed;
  }

  public @Nullable String getNewToken() {
    return newToken;
  }

  public void issue() throws IOException {
    visit.attempt(() -> newToken = tokens.issue(visit.getCaller(), form.text("token")));
    load();
  }

  public void revoke() throws IOException {
    visit.attempt(() -> {
      tokens.revoke(visit.getCaller(), form.chosenId());
      visit.confirm("The token was revoked.");
    });
    load();
  }

  public void changePassword() throws IOException {
    visit.attempt(() -> {
      visit.signIn(
          credentials.changePassword(
              visit.getCaller(), form.text("current"), form.text("password")));
      visit.confirm("Your password was changed, and your other browsers were signed out.");
    });
  }

  public void changeAddress() throws IOException {
    visit.attempt(() -> {
      credentials.changeAddress(visit.getCaller(), form.text("proof"), form.text("email"));
      visit.confirm(
          form.text("email").isBlank() ? "Your address was removed." : "Your address was saved.");
    });
    load();
  }

  public void disconnect() throws IOException {
    visit.attempt(() -> {
      identities.disconnect(visit.getCaller());
      visit.confirm("From now on, you sign in with your password only.");
    });
    load();
  }
}
