package org.holdout.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.holdout.accounts.LoopbackCertificate;
import org.holdout.protocol.Json;

/** An OpenID provider on loopback that signs in whoever it is told to, and insists on PKCE. */
final class LocalProvider implements AutoCloseable {
  /** How the next ID tokens are signed. */
  enum Signature {
    OWN,
    ANOTHERS,
    NONE
  }

  static final String CLIENT = "holdout";
  static final String SECRET = "a, ${secret} of\\ours";

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final HttpsServer userInfoServer =
      HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final RSAKey key = new RSAKeyGenerator(2048).generate();
  private final RSAKey anothersKey = new RSAKeyGenerator(2048).generate();
  private final Map<String, AuthenticationRequest> codes = new ConcurrentHashMap<>();

  final String issuer = "http://127.0.0.1:" + server.getAddress().getPort();
  final AtomicInteger keyRequests = new AtomicInteger();
  volatile String keysAddress = issuer + "/keys";
  volatile Signature signature = Signature.OWN;

  /** These are added to a valid token's, or replace them. */
  volatile Map<String, Object> claims = Map.of();

  /** Served over https, to the holder of the access token. */
  volatile Map<String, Object> userInfo = Map.of();

  LocalProvider(LoopbackCertificate certificate) throws Exception {
    userInfoServer.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
    userInfoServer.createContext(
        "/",
        exchange -> {
          try (exchange) {
            boolean allowed =
                "Bearer access".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            send(exchange, allowed ? 200 : 401, userInfo);
          }
        });
    userInfoServer.start();
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            answer(exchange);
          } catch (ParseException | JOSEException e) {
            throw new IOException(e);
          }
        });
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException, ParseException, JOSEException {
    switch (exchange.getRequestURI().getPath()) {
      case "/.well-known/openid-configuration" ->
          send(
              exchange,
              200,
              Map.of(
                  "issuer",
                  issuer,
                  "authorization_endpoint",
                  issuer + "/authorize",
                  "token_endpoint",
                  issuer + "/token",
                  "userinfo_endpoint",
                  "https://127.0.0.1:" + userInfoServer.getAddress().getPort(),
                  "jwks_uri",
                  keysAddress,
                  "subject_types_supported",
                  List.of("public")));
      case "/keys" -> {
        keyRequests.incrementAndGet();
        send(exchange, 200, new JWKSet(key).toJSONObject());
      }
      case "/authorize" -> {
        var request = AuthenticationRequest.parse(exchange.getRequestURI().getRawQuery());
        String code = UUID.randomUUID().toString();
        codes.put(code, request);
        exchange
            .getResponseHeaders()
            .set(
                "Location",
                "%s?code=%s&state=%s"
                    .formatted(request.getRedirectionURI(), code, request.getState()));
        exchange.sendResponseHeaders(303, -1);
      }
      case "/token" -> redeem(exchange);
      default -> exchange.sendResponseHeaders(404, -1);
    }
  }

  private void redeem(HttpExchange exchange) throws IOException, ParseException, JOSEException {
    var form =
        URLUtils.parseParameters(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    var client = ClientSecretBasic.parse(exchange.getRequestHeaders().getFirst("Authorization"));
    var verifier = new CodeVerifier(form.get("code_verifier").getFirst());
    AuthenticationRequest request = codes.remove(form.get("code").getFirst());
    if (request == null
        || !client.getClientSecret().getValue().equals(SECRET)
        || !CodeChallenge.compute(CodeChallengeMethod.S256, verifier)
            .equals(request.getCodeChallenge())) {
      send(exchange, 400, Map.of("error", "invalid_grant"));
      return;
    }
    long now = Instant.now().getEpochSecond();
    var token =
        new JWTClaimsSet.Builder()
            .issuer(issuer)
            .audience(CLIENT)
            .claim("iat", now)
            .claim("exp", now + 300)
            .claim("nonce", request.getNonce().getValue());
    claims.forEach(token::claim);
    send(
        exchange,
        200,
        Map.of(
            "token_type", "Bearer", "access_token", "access", "id_token", signed(token.build())));
  }

  private String signed(JWTClaimsSet token) throws JOSEException {
    if (signature == Signature.NONE) {
      return new PlainJWT(token).serialize();
    }
    var signed = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), token);
    signed.sign(new RSASSASigner(signature == Signature.OWN ? key : anothersKey));
    return signed.serialize();
  }

  private static void send(HttpExchange exchange, int status, Map<String, ?> json)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(Json.write(json).getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.stop(0);
    userInfoServer.stop(0);
  }
}
