package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Objects;
import org.holdout.accounts.Addresses;

/** Where a confirmation mail leads. It takes a button, because mail scanners follow links. */
@Named
@RequestScoped
@At(path = "/confirm-address", view = "confirm-address")
public class ConfirmAddressPage implements Page {
  @Inject Visit visit;
  @Inject Addresses addresses;
  private String name = "";
  private boolean confirmed;

  @Override
  public void load() {
    name = addresses.awaiting(key());
  }

  public String getName() {
    return name;
  }

  public boolean isConfirmed() {
    return confirmed;
  }

  public void confirm() throws IOException {
    visit.attempt(() -> {
      addresses.confirm(key());
      confirmed = true;
    });
  }

  private String key() {
    return Objects.toString(visit.parameter("key"), "");
  }
}
