package org.holdout.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import org.apache.commons.lang3.Strings;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** What keeps other sites away from a signed-in browser, and the browser away from other sites. */
final class BrowserRules {
  /** PrimeFaces starts its widgets from inline scripts. */
  private static final String SOURCES =
      "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline';"
          + " img-src 'self' data:; base-uri 'none'; form-action 'self'";

  private BrowserRules() {}

  static void allowFraming(HttpServletResponse response) {
    response.setHeader("Content-Security-Policy", SOURCES);
  }

  static void protect(HttpServletResponse response) {
    response.setHeader("Content-Security-Policy", SOURCES + "; frame-ancestors 'self'");
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Referrer-Policy", "same-origin");
  }

  /** Anyone may claim HTTPS, since it only makes their own cookie stricter. */
  static boolean isHttps(@Nullable String forwardedProto, String publicAddress) {
    return publicAddress.startsWith("https:") || Strings.CI.startsWith(forwardedProto, "https");
  }

  /**
   * Completes the cookie of a session that has just begun, which is the only one. Payara ignores
   * SameSite in web.xml, and sees only plain HTTP from a proxy.
   */
  static void guardCookie(HttpServletResponse response, boolean https) {
    String cookie = Objects.requireNonNull(response.getHeader("Set-Cookie"));
    response.setHeader("Set-Cookie", cookie + "; SameSite=Lax" + (https ? "; Secure" : ""));
  }

  /**
   * Views keep no state, so forms carry no token. Browsers say where a form was sent from instead:
   * in Sec-Fetch-Site or, over plain HTTP, in Origin.
   */
  static void refuseOtherSites(HttpServletRequest request) {
    if (request.getMethod().equals("GET") || request.getMethod().equals("HEAD")) {
      return;
    }
    String site = request.getHeader("Sec-Fetch-Site");
    String origin = request.getHeader("Origin");
    boolean ours =
        site != null
            ? site.equals("same-origin") || site.equals("none")
            : origin == null
                || origin.replaceFirst("^https?://", "").equals(request.getHeader("Host"));
    if (!ours) {
      throw Refusal.forbidden("This form was sent from another site, so nothing was done.");
    }
  }
}
