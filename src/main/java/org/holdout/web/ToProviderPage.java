package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.net.URI;
import org.holdout.accounts.OpenId;

/**
 * Sends the browser to the OpenID provider. A link leads here, since forms may not leave the site.
 */
@Named
@RequestScoped
@At(path = "/sign-in/provider")
public class ToProviderPage implements Page {
  @Inject Visit visit;
  @Inject OpenId openId;

  /** A sign-in that waits for the provider's answer. */
  record Away(OpenId.Trip trip, String next) implements Serializable {}

  @Override
  public void load() {
    var trip = new OpenId.Trip();
    URI provider = openId.begin(trip, visit.sender());
    visit.keep(new Away(trip, visit.next()));
    visit.redirect(provider.toString());
  }
}
