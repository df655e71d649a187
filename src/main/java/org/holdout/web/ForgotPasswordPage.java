package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.accounts.Addresses;

/** Asking for a password link by mail, or learning whom to ask. */
@Named
@RequestScoped
@At(path = "/forgot-password", view = "forgot-password")
public class ForgotPasswordPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Addresses addresses;

  public void ask() throws IOException {
    visit.attempt(() -> {
      addresses.askForReset(form.text("email"), visit.sender());
      visit.confirm("If an account has confirmed this address, a link is on its way there.");
    });
  }
}
