package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Objects;
import org.apache.commons.lang3.math.NumberUtils;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Credentials;
import org.holdout.accounts.PasswordLinks;
import org.holdout.protocol.AccountView;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** One account, as an administrator looks after it. */
@Named
@RequestScoped
@At(path = "/administration/account", view = "person")
public class PersonPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Accounts accounts;
  @Inject PasswordLinks links;
  @Inject Credentials credentials;
  private @Nullable AccountView account;
  private @Nullable String link;

  @Override
  public void load() {
    visit.getCaller().requireAdministrator();
    account = accounts.view(visit.getCaller(), id());
  }

  public @Nullable AccountView getAccount() {
    return account;
  }

  public @Nullable String getLink() {
    return link;
  }

  public void issueLink() throws IOException {
    visit.attempt(() -> link = visit.absolute(links.issue(visit.getCaller(), id()).passwordLink()));
  }

  public void delete() throws IOException {
    visit.attempt(() -> {
      if (!form.text("name").strip().equals(Objects.requireNonNull(account).name())) {
        throw Refusal.invalid("Type the account's name to delete it.");
      }
      credentials.delete(visit.getCaller(), id(), "");
      visit.redirect("/administration");
    });
  }

  private long id() {
    return NumberUtils.toLong(visit.parameter("id"));
  }
}
