package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Caller;
import org.holdout.accounts.Registration;
import org.holdout.protocol.BoardQuery;
import org.jspecify.annotations.Nullable;

/** The accounts, their roles, and whether people may register. */
@Named
@RequestScoped
@At(path = "/administration", view = "administration")
public class AdministrationPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Browsing browsing;

  @Inject Accounts accounts;
  @Inject Registration registration;

  private Browsing.@Nullable Part<Caller> people;

  @Override
  public void load() {
    people =
        browsing.part(
            accounts.all(visit.getCaller()).stream()
                .filter(account -> browsing.finds(account.name()))
                .toList(),
            BoardQuery.PAGE_SIZE);
  }

  public Browsing.@Nullable Part<Caller> getAccounts() {
    return people;
  }

  public void setRegistration(boolean open) throws IOException {
    visit.attempt(() -> registration.setOpen(visit.getCaller(), open));
  }

  public void setOrganizer(boolean organizer) throws IOException {
    visit.attempt(() -> accounts.setOrganizer(visit.getCaller(), form.chosenId(), organizer));
    load();
  }
}
