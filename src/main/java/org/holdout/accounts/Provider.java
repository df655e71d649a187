package org.holdout.accounts;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.claims.ClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderConfigurationRequest;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.List;
import java.util.logging.Logger;
import org.apache.commons.lang3.StringUtils;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.Printable;
import org.jspecify.annotations.Nullable;

/** Speaks the code flow with the provider. It keeps nothing, so new keys there work at once. */
record Provider(AccountSettings.Provider settings, URI returnAddress) {
  private static final Logger LOG = Logger.getLogger(Provider.class.getName());
  private static final int PATIENCE_MILLISECONDS = 10_000;

  URI signInPage(OpenId.Trip trip) throws IOException, GeneralException {
    return new AuthenticationRequest.Builder(
            ResponseType.CODE, new Scope("openid", "profile", "email"), client(), returnAddress)
        .endpointURI(discover().getAuthorizationEndpointURI())
        .state(trip.state())
        .nonce(trip.nonce())
        .codeChallenge(trip.verifier(), CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  Identity redeem(OpenId.Trip trip, String code)
      throws IOException, GeneralException, ParseException, BadJOSEException, JOSEException {
    OIDCProviderMetadata provider = discover();
    var grant =
        new AuthorizationCodeGrant(new AuthorizationCode(code), returnAddress, trip.verifier());
    OIDCTokens tokens =
        OIDCTokenResponse.parse(call(tokenRequest(provider, grant).build().toHTTPRequest()))
            .getOIDCTokens();
    IDTokenClaimsSet claims = verified(provider, tokens.getIDToken(), trip);
    ClaimsSet person =
        claims.getClaim("email_verified") == null && provider.getUserInfoEndpointURI() != null
            ? userInfo(provider, tokens, claims)
            : claims;
    String email = person.getStringClaim("email");
    boolean verified =
        email != null
            && AccountSettings.isEmail(email)
            && Boolean.TRUE.equals(person.getBooleanClaim("email_verified"));
    String name =
        StringUtils.firstNonBlank(
            person.getStringClaim("preferred_username"),
            claims.getStringClaim("preferred_username"));
    return new Identity(
        Tokens.hash(claims.getIssuer() + " " + claims.getSubject()),
        Printable.line(name, 40).replaceFirst("@.*", ""),
        verified ? email : null);
  }

  private IDTokenClaimsSet verified(
      OIDCProviderMetadata provider, @Nullable JWT token, OpenId.Trip trip)
      throws IOException, GeneralException, ParseException, BadJOSEException, JOSEException {
    if (token == null) {
      throw new GeneralException("The provider sent no ID token.");
    }
    JWKSet keys =
        JWKSet.parse(
            call(new HTTPRequest(HTTPRequest.Method.GET, provider.getJWKSetURI())).getBody());
    var signatures =
        new JWSVerificationKeySelector<SecurityContext>(
            JWSAlgorithm.Family.SIGNATURE, new ImmutableJWKSet<>(keys));
    IDTokenClaimsSet claims =
        new IDTokenValidator(provider.getIssuer(), client(), signatures, null)
            .validate(token, trip.nonce());
    // The library takes any token that lists this client among others, whoever it was issued to.
    String party = claims.getStringClaim("azp");
    if (party == null ? claims.getAudience().size() > 1 : !party.equals(settings.clientId())) {
      throw new GeneralException("The ID token was not issued to this client, or not to it alone.");
    }
    return claims;
  }

  /** In the code flow, the name and the address need not be in the ID token. One can do without. */
  private ClaimsSet userInfo(
      OIDCProviderMetadata provider, OIDCTokens tokens, IDTokenClaimsSet claims) {
    var request = new UserInfoRequest(provider.getUserInfoEndpointURI(), tokens.getAccessToken());
    try {
      var person = new ClaimsSet(call(request.toHTTPRequest()).getBodyAsJSONObject());
      if (!claims.getSubject().getValue().equals(person.getStringClaim("sub"))) {
        throw new GeneralException("It is about somebody else.");
      }
      return person;
    } catch (IOException | GeneralException e) {
      LOG.warning(
          "The OpenID provider's UserInfo was not used: " + Printable.line(e.toString(), 500));
      return claims;
    }
  }

  private TokenRequest.Builder tokenRequest(
      OIDCProviderMetadata provider, AuthorizationCodeGrant grant) {
    URI endpoint = provider.getTokenEndpointURI();
    if (settings.secret().isEmpty()) {
      return new TokenRequest.Builder(endpoint, client(), grant);
    }
    var secret = new Secret(settings.secret());
    List<ClientAuthenticationMethod> methods = provider.getTokenEndpointAuthMethods();
    return new TokenRequest.Builder(
        endpoint,
        methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
            ? new ClientSecretBasic(client(), secret)
            : new ClientSecretPost(client(), secret),
        grant);
  }

  private OIDCProviderMetadata discover() throws IOException, GeneralException {
    var issuer = new Issuer(settings.issuer());
    var provider =
        OIDCProviderMetadata.parse(
            call(new OIDCProviderConfigurationRequest(issuer).toHTTPRequest()).getBody());
    if (!issuer.equals(provider.getIssuer())) {
      throw new GeneralException("HOLDOUT_OIDC_ISSUER must be exactly " + provider.getIssuer());
    }
    if (provider.getAuthorizationEndpointURI() == null || provider.getTokenEndpointURI() == null) {
      throw new GeneralException("The provider does not offer the code flow.");
    }
    return provider;
  }

  /** The only way out, so that the provider cannot send the server to a host that nobody named. */
  private HTTPResponse call(HTTPRequest request) throws IOException, GeneralException {
    if (!settings.mayCall(request.getURI())) {
      throw new GeneralException(
          "The provider named %s, which must use https and be on a host in HOLDOUT_OIDC_HOSTS."
              .formatted(request.getURI()));
    }
    request.setFollowRedirects(false);
    request.setConnectTimeout(PATIENCE_MILLISECONDS);
    request.setReadTimeout(PATIENCE_MILLISECONDS);
    HTTPResponse response = request.send();
    if (response.getStatusCode() != HTTPResponse.SC_OK || response.getBody() == null) {
      throw new GeneralException(
          "%s answered %d: %s"
              .formatted(
                  request.getURI(),
                  response.getStatusCode(),
                  Printable.line(response.getBody(), 200)));
    }
    return response;
  }

  private ClientID client() {
    return new ClientID(settings.clientId());
  }
}
