package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.application.FacesMessage;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.Serializable;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import org.apache.commons.io.function.IORunnable;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Caller;
import org.holdout.accounts.Registration;
import org.holdout.accounts.Sender;
import org.holdout.accounts.SignIn;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.Refusal;
import org.holdout.storage.ReceivedForm;
import org.holdout.tasks.Revisions;
import org.jspecify.annotations.Nullable;

/**
 * One request from a browser: who sent it, and to which address. Only signing in makes a session.
 */
@Named
@RequestScoped
public class Visit {
  private static final String SIGN_IN = SignIn.class.getName();

  private static final String PREVIEW = "previewing";

  private static final int STRANGERS_SESSION_SECONDS = 15 * 60;

  @Inject HttpServletRequest request;
  @Inject Accounts accounts;
  @Inject Registration registration;
  @Inject AccountSettings settings;
  @Inject Revisions revisions;

  private final Map<String, String> segments = new HashMap<>();
  private @Nullable HttpServletResponse response;
  private @Nullable Caller caller;
  private String address = "/";
  private @Nullable ReceivedForm form;

  void begin(HttpServletRequest asked, HttpServletResponse answer) {
    response = answer;
    address =
        asked.getRequestURI()
            + (asked.getQueryString() == null ? "" : "?" + asked.getQueryString());
  }

  void matched(Matcher path) {

    path.namedGroups().keySet().forEach(name -> segments.put(name, path.group(name)));
  }

  void received(ReceivedForm sent) {
    form = sent;
  }

  ReceivedForm form() {
    return Objects.requireNonNull(form);
  }

  boolean hasSegment(String name) {
    return segments.containsKey(name);
  }

  /** A named part of the path. */
  String segment(String name) {
    return Objects.requireNonNull(segments.get(name));
  }

  @Nullable String parameter(String name) {
    return form().first(name);
  }

  public String getAddress() {
    return address;
  }

  /** The site's own address, for links to copy. */
  public String getSite() {
    return absolute("");
  }

  public String getSignInLink() {
    return "/sign-in" + getWayBack();
  }

  /** The query that leads back here after signing in or registering. */
  public String getWayBack() {
    if (address.matches("/(sign-in|register)/?(\\?.*)?")) {
      return address.replaceFirst("^[^?]*", "");
    }
    return address.matches("/|/(welcome|confirm-address|forgot-password|sign-in/).*")
        ? ""
        : "?next=" + URLEncoder.encode(address, UTF_8);
  }

  /** Where {@link #getWayBack} said to go on to. */
  String next() {
    String asked = parameter("next");
    // Only a path of this site: a browser reads //host and /\host as another one.
    return asked != null && asked.matches("/\\w[\\w/.?=&%+-]*") ? asked : "/";
  }

  public boolean isRegistrationOpen() {
    return registration.isOpen();
  }

  public boolean isMailSent() {
    return settings.mail() != null;
  }

  /** What people call the OpenID provider, if there is one. */
  public @Nullable String getProvider() {
    AccountSettings.Provider provider = settings.provider();
    return provider == null ? null : provider.name();
  }

  /**
   * A path as a whole address, to be shown to this reader. Mail must never trust the Host header.
   */
  String absolute(String path) {
    return settings.publicAddress().isEmpty()
        ? (isHttps() ? "https://" : "http://") + request.getHeader("Host") + path
        : settings.publicAddress() + path;
  }

  Sender sender() {
    return Sender.of(
        request.getRemoteAddr(),
        Collections.list(request.getHeaders("X-Forwarded-For")),
        settings.proxies());
  }

  public Caller getCaller() {
    if (caller == null) {
      HttpSession session = request.getSession(false);
      caller =
          session != null && session.getAttribute(SIGN_IN) instanceof SignIn signIn
              ? accounts.caller(signIn)
              : Caller.VISITOR;
      if (session != null && session.getAttribute(PREVIEW) != null) {
        caller = caller.asParticipant();
      }
    }
    return caller;
  }

  /** For the rest of this request. */
  void asVisitor() {
    caller = Caller.VISITOR;
  }

  void preview(boolean asParticipant) {
    getCaller().requireSignedIn();
    request.getSession().setAttribute(PREVIEW, asParticipant ? Boolean.TRUE : null);
  }

  void signIn(SignIn signIn) {
    // A new session, so that an id which someone planted beforehand is worth nothing.
    signOut();
    newSession().setAttribute(SIGN_IN, signIn);
  }

  /** Keeps a step of signing in until the browser comes back. */
  void keep(Serializable step) {
    HttpSession session = request.getSession(false);
    if (session == null) {
      session = newSession();
      session.setMaxInactiveInterval(STRANGERS_SESSION_SECONDS);
    }
    session.setAttribute(step.getClass().getName(), step);
  }

  <T> Optional<T> kept(Class<T> step) {
    return Optional.ofNullable(request.getSession(false))
        .map(session -> step.cast(session.getAttribute(step.getName())));
  }

  /** Like {@link #kept}, but only once. */
  <T> Optional<T> take(Class<T> step) {
    Optional<T> found = kept(step);
    found.ifPresent(_ -> request.getSession().removeAttribute(step.getName()));
    return found;
  }

  private HttpSession newSession() {
    HttpSession session = request.getSession();
    BrowserRules.guardCookie(Objects.requireNonNull(response), isHttps());
    return session;
  }

  private boolean isHttps() {
    return BrowserRules.isHttps(request.getHeader("X-Forwarded-Proto"), settings.publicAddress());
  }

  void signOut() {
    HttpSession session = request.getSession(false);
    if (session != null) {
      session.invalidate();
    }
    caller = null;
  }

  /** The path is left relative, so that it is right behind a proxy too. */
  void redirect(String path) {
    HttpServletResponse answer = Objects.requireNonNull(response);
    answer.setStatus(HttpServletResponse.SC_SEE_OTHER);
    answer.setHeader("Location", path);
    if (FacesContext.getCurrentInstance() != null) {
      FacesContext.getCurrentInstance().responseComplete();
    }
  }

  /** Runs a form's action. If it is refused, the page is shown again with the cause. */
  void attempt(IORunnable action) throws IOException {
    try {
      action.run();
    } catch (Refusal refusal) {
      Objects.requireNonNull(response).setStatus(refusal.problem().status());
      tell(FacesMessage.SEVERITY_ERROR, refusal.problem().detail());
      refusal
          .problem()
          .faults()
          .forEach(fault -> tell(FacesMessage.SEVERITY_ERROR, fault.message()));
    } finally {
      revisions.mayHaveChanged();
    }
  }

  public boolean isRefused() {
    return FacesMessage.SEVERITY_ERROR.equals(
        FacesContext.getCurrentInstance().getMaximumSeverity());
  }

  void confirm(String message) {
    tell(FacesMessage.SEVERITY_INFO, message);
  }

  private static void tell(FacesMessage.Severity severity, String message) {
    FacesContext.getCurrentInstance().addMessage(null, new FacesMessage(severity, message, null));
  }
}
