package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.net.URLEncoder;
import java.util.Optional;
import org.holdout.accounts.Identities;
import org.holdout.accounts.Identity;
import org.holdout.accounts.OpenId;
import org.holdout.accounts.SignIn;

/** Takes the OpenID provider's answer. */
@Named
@RequestScoped
@At(path = OpenId.RETURN_PATH)
public class FromProviderPage implements Page {
  @Inject Visit visit;
  @Inject OpenId openId;
  @Inject Identities identities;

  @Override
  public void load() {
    Optional<ToProviderPage.Away> away = visit.take(ToProviderPage.Away.class);
    Identity identity =
        openId.finish(away.map(ToProviderPage.Away::trip).orElse(null), visit::parameter);
    String next = away.orElseThrow().next();
    Optional<SignIn> known = identities.signIn(identity);
    if (known.isPresent()) {
      visit.signIn(known.get());
      visit.redirect(next);
    } else {
      // A new session, as for any sign-in: this one can now claim the identity.
      visit.signOut();
      visit.keep(identity);
      visit.redirect("/sign-in/first?next=" + URLEncoder.encode(next, UTF_8));
    }
  }
}
