package org.holdout.accounts;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Nonce;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.text.ParseException;
import java.util.List;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.lang3.StringUtils;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.Printable;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** Signing in through an OpenID Connect provider: the way there, and the way back. */
@ApplicationScoped
public class OpenId {
  /** Where the provider sends the browser back to. */
  public static final String RETURN_PATH = "/sign-in/return";

  /** The secrets of one trip, which tie the provider's answer to the browser that set out. */
  public record Trip(State state, Nonce nonce, CodeVerifier verifier) implements Serializable {
    public Trip() {
      this(new State(), new Nonce(), new CodeVerifier());
    }
  }

  private static final Logger LOG = Logger.getLogger(OpenId.class.getName());

  @Inject AccountSettings settings;
  @Inject Throttle throttle;

  /** The provider's page that the browser is to go to. */
  public URI begin(Trip trip, Sender sender) {
    Provider provider = provider();
    throttle.count(List.of(Throttle.Rule.PROVIDER_VISITS_BY_SENDER.of(sender)));
    try {
      return provider.signInPage(trip);
    } catch (IOException | GeneralException e) {
      throw unreachable(provider, e);
    }
  }

  /** {@code answer} gives the parameters with which the browser came back. */
  public Identity finish(@Nullable Trip trip, Function<String, @Nullable String> answer) {
    Provider provider = provider();
    if (trip == null || !trip.state().getValue().equals(answer.apply("state"))) {
      throw Refusal.invalid("This sign-in did not start in this browser, or is over. Start again.");
    }
    String code = answer.apply("code");
    if (code == null || code.isBlank()) {
      String cause =
          StringUtils.firstNonBlank(
              answer.apply("error_description"), answer.apply("error"), "It gave no cause.");
      throw Refusal.forbidden(
          "%s did not sign you in: %s"
              .formatted(provider.settings().name(), Printable.line(cause, 300)));
    }
    try {
      return provider.redeem(trip, code);
    } catch (IOException e) {
      throw unreachable(provider, e);
    } catch (GeneralException | ParseException | BadJOSEException | JOSEException e) {
      LOG.warning("The OpenID provider's answer was refused: " + Printable.line(e.toString(), 500));
      throw Refusal.forbidden(
          "The answer from %s could not be verified. The server's log has the cause."
              .formatted(provider.settings().name()));
    }
  }

  private Provider provider() {
    AccountSettings.Provider named = settings.provider();
    if (named == null) {
      throw Refusal.notFound("This site has no other way to sign in than a password.");
    }
    return new Provider(named, URI.create(settings.publicAddress() + RETURN_PATH));
  }

  private static Refusal unreachable(Provider provider, Exception cause) {
    LOG.log(Level.WARNING, "The OpenID provider could not be used", cause);
    return Refusal.unavailable(
        "%s cannot be reached. Try again later, or sign in with a password."
            .formatted(provider.settings().name()));
  }
}
