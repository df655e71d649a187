package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Credentials;

/** Deleting one's own account. */
@Named
@RequestScoped
@At(path = "/account/delete", view = "delete-account")
public class DeleteAccountPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Accounts accounts;
  @Inject Credentials credentials;
  private boolean passwordNeeded;

  @Override
  public void load() {
    passwordNeeded = accounts.view(visit.getCaller(), visit.getCaller().id()).hasPassword();
  }

  public boolean isPasswordNeeded() {
    return passwordNeeded;
  }

  public void delete() throws IOException {
    visit.attempt(() -> {
      credentials.delete(visit.getCaller(), visit.getCaller().id(), form.text("password"));
      visit.signOut();
      visit.redirect("/");
    });
  }
}
