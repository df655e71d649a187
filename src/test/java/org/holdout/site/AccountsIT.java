package org.holdout.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.site.Chromium.photograph;
import static org.holdout.site.InBrowser.PASSWORD;
import static org.holdout.site.InBrowser.enter;
import static org.holdout.site.InBrowser.follow;
import static org.holdout.site.InBrowser.link;
import static org.holdout.site.InBrowser.press;
import static org.holdout.site.InBrowser.text;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FormData;
import com.microsoft.playwright.options.RequestOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.holdout.accounts.LoopbackCertificate;
import org.holdout.protocol.AccountView;
import org.holdout.site.LocalProvider.Signature;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways into an account and out of it, on a site with a mail server, a provider and a proxy. */
class AccountsIT {
  private static final String NEW_PASSWORD = "another long one";
  private static final String WRONG = "The name or the password is wrong";
  private static final String THROTTLED = "tried too often";

  @AutoClose static Site site;
  @AutoClose static Chromium chromium;
  @AutoClose static Mailboxes mail;
  @AutoClose static LocalProvider provider;
  private static Page administrator;
  private static int networks;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    var certificate = LoopbackCertificate.of("ip:127.0.0.1", folder);
    mail = new Mailboxes(certificate);
    provider = new LocalProvider(certificate);
    chromium = new Chromium();
    site = new Site();
    site.settings.put(
        "JDK_JAVA_OPTIONS",
        "'-Djavax.net.ssl.trustStore=%s' -Djavax.net.ssl.trustStorePassword=%s"
            .formatted(certificate.file(), LoopbackCertificate.PASSWORD));
    site.settings.putAll(
        Map.of(
            "HOLDOUT_PUBLIC_ADDRESS",
            site.address() + "/",
            "HOLDOUT_PROXIES",
            "1",
            "HOLDOUT_MAIL_HOST",
            "127.0.0.1",
            "HOLDOUT_MAIL_PORT",
            "" + mail.port,
            "HOLDOUT_MAIL_SECURITY",
            "tls",
            "HOLDOUT_MAIL_FROM",
            "holdout@example.org",
            "HOLDOUT_OIDC_ISSUER",
            provider.issuer,
            "HOLDOUT_OIDC_CLIENT_ID",
            LocalProvider.CLIENT,
            "HOLDOUT_OIDC_CLIENT_SECRET",
            LocalProvider.SECRET,
            "HOLDOUT_OIDC_NAME",
            "Campus ID"));
    String link =
        site.start("--no-worker").console().replaceAll("(?s).*?(http\\S+/welcome\\S+).*", "$1");
    administrator = window(link);
    enter(administrator, "operator", PASSWORD, "Save and sign in");
  }

  @AfterEach
  void restore() throws Exception {
    site.setClock(Instant.now());
    site.administrator().post("/registration", Map.of("open", true));
    provider.signature = Signature.OWN;
    provider.keysAddress = provider.issuer + "/keys";
    for (BrowserContext window : administrator.context().browser().contexts()) {
      if (!window.equals(administrator.context())) {
        window.close();
      }
    }
    var troubles = List.copyOf(chromium.troubles());
    chromium.troubles().clear();
    assertThat(troubles).allMatch(trouble -> trouble.startsWith("Asked for " + provider.issuer));
  }

  @Test
  void aConfirmedAddressResetsThePasswordOnce() throws Exception {
    Page owner = register("forgetful", "forgetful@example.org");
    String confirmation = mail.link("forgetful@example.org", 1);
    String beforeConfirming = askForReset("forgetful@example.org");
    assertThat(askForReset("nobody@example.org")).isEqualTo(beforeConfirming);
    awaitEmptyOutbox();
    assertThat(mail.of("forgetful@example.org")).hasSize(1);
    assertThat(mail.of("nobody@example.org")).isEmpty();
    assertThat(owner.navigate(confirmation.replace("confirm-address", "welcome")).status())
        .isEqualTo(404);
    owner.navigate("/account");
    photograph(owner, "account-with-mail");
    owner.navigate(confirmation);
    photograph(owner, "confirm-address");
    press(owner, "Confirm");
    photograph(owner, "address-confirmed");
    assertThat(owner.navigate(confirmation).status()).isEqualTo(404);

    Page page = window("/sign-in");
    photograph(page, "sign-in-with-provider");
    follow(page, "Forgot your password?");
    photograph(page, "forgot-password");
    send(page, Map.of("email", "FORGETFUL@example.org"), Map.of("Host", "localhost:" + site.port));
    String reset = mail.link("forgetful@example.org", 2);
    assertThat(reset).startsWith(site.address() + "/welcome?key=");
    assertThat(site.sql("select k::text from mailed_key k"))
        .isNotEmpty()
        .noneMatch(row -> row.contains(reset.replaceFirst(".*=", "")));
    assertThat(askForReset("forgetful@example.org")).isEqualTo(beforeConfirming);
    String second = mail.link("forgetful@example.org", 3);
    assertThat(askForReset("forgetful@example.org")).contains(THROTTLED);

    site.setClock(Instant.now().plus(Duration.ofMinutes(61)));
    assertThat(page.navigate(reset).status()).isEqualTo(404);
    site.setClock(Instant.now());
    page.navigate(reset);
    photograph(page, "new-password");
    page.getByLabel("Password").fill(NEW_PASSWORD);
    press(page, "Save and sign in");
    assertThat(signedIn(page)).isEqualTo("forgetful");
    assertThat(signedIn(owner)).isEmpty();
    assertThat(page.navigate(reset).status()).isEqualTo(404);
    assertThat(page.navigate(second).status()).isEqualTo(404);
  }

  @Test
  void noticesGoToConfirmedAddressesAndAnotherAddressStartsAfresh() throws Exception {
    Page page = register("mover", "old@example.org");
    Client script = script(page);
    String stale = mail.link("old@example.org", 1);
    script.post("/account/email", Map.of("email", "new@example.org")).refused(422);
    script
        .post(
            "/account/email",
            new AccountView.Request("a@example.org\r\nBcc: b@example.org", PASSWORD))
        .refused(422);
    page.getByLabel("E-mail address").fill("new@example.org");
    page.getByLabel("Your password").fill(PASSWORD);
    press(page, "Save address");
    assertThat(page.navigate(stale).status()).isEqualTo(404);

    passwordLink("mover");
    page.navigate(mail.link("new@example.org", 1));
    press(page, "Confirm");
    assertThat(script.get("/account").as(AccountView.class).emailConfirmed()).isTrue();
    passwordLink("mover");
    assertThat(mail.link("new@example.org", 2)).isEqualTo(site.address() + "/account");
    awaitEmptyOutbox();
    assertThat(mail.of("new@example.org")).hasSize(2);
    assertThat(
            script
                .post("/account/email", new AccountView.Request("", PASSWORD))
                .as(AccountView.class)
                .email())
        .isNull();
  }

  @Test
  void withMailDownPeopleGetInAndSubmitAndTheMailFollows() throws Exception {
    mail.stop();
    try {
      Page page = register("hurried", "hurried@example.org");
      assertThat(submitToTheDemo(script(page)).status()).isEqualTo(201);

      script(page).post("/accounts/operator/password-link", Map.of()).refused(403);
      String replaced = site.run("user", "password-link", "hurried").done().strip();
      assertThat(page.navigate(replaced).status()).isEqualTo(200);
      administrator.navigate("/administration");
      follow(administrator, "hurried");
      press(administrator, "Issue a password link");
      photograph(administrator, "person");
      assertThat(page.navigate(replaced).status()).isEqualTo(404);
      Page elsewhere = window(administrator.locator("#password-link").innerText());
      elsewhere.getByLabel("Password").fill(NEW_PASSWORD);
      press(elsewhere, "Save and sign in");
      assertThat(signedIn(elsewhere)).isEqualTo("hurried");
      Site.await(
          "the mail has failed",
          () ->
              !site.sql(
                      "select 1 from scheduled_tasks where task_name = 'mail' and consecutive_failures > 0")
                  .isEmpty());
    } finally {
      mail.start();
    }
    assertThat(window(mail.link("hurried@example.org", 1)).title()).startsWith("Confirm");
  }

  @Test
  void closedRegistrationAdmitsNobodyUntilItIsReopened() throws Exception {
    Page early = window("/register");
    photograph(early, "register-with-mail");
    Page vouchedFor = throughProvider(Map.of("sub", "late", "preferred_username", "late"));
    site.organizer().post("/registration", Map.of("open", false)).refused(403);
    administrator.navigate("/administration");
    press(administrator, "Close registration");
    photograph(administrator, "registration-closed");
    assertThat(site.visitor().get("/registration").body()).isEqualTo("{\"open\":false}");

    enter(early, "late", PASSWORD, "Create account");
    assertThat(text(early)).contains("Registration is closed");
    press(vouchedFor, "Create account");
    assertThat(text(vouchedFor)).contains("Registration is closed");
    assertThat(site.sql("select 1 from account where name = 'late'")).isEmpty();
    assertThat(window("/sign-in").content()).doesNotContain("/register");
    assertThat(site.participant().get("/account").status()).isEqualTo(200);
    photograph(throughProvider(Map.of("sub", "later")), "first-sign-in-closed");

    press(administrator, "Open registration");
    assertThat(signedIn(register("late", ""))).isEqualTo("late");
  }

  @Test
  void theProviderSignsInBySubjectAndNeverByNameOrAddress() throws Exception {
    Page first =
        throughProvider(
            Map.of(
                "sub",
                "1",
                "preferred_username",
                "asha",
                "email",
                "asha@example.org",
                "email_verified",
                true));
    photograph(first, "first-sign-in");
    press(first, "Create account");
    assertThat(first.url()).isEqualTo(site.address() + "/catalog");
    AccountView asha = script(first).get("/account").as(AccountView.class);
    photograph(first, "account-from-provider");
    assertThat(asha).matches(account -> account.emailConfirmed() && !account.hasPassword());
    assertThat(signedIn(throughProvider(Map.of("sub", "1", "preferred_username", "renamed"))))
        .isEqualTo("asha");

    Page namesake =
        throughProvider(
            Map.of("sub", "2", "preferred_username", "asha", "email", "asha@example.org"));
    press(namesake, "Create account");
    assertThat(text(namesake)).contains("The name 'asha' is taken");
    namesake.getByLabel("Choose a name").fill("asha2");
    press(namesake, "Create account");
    assertThat(script(namesake).get("/account").as(AccountView.class).email()).isNull();

    Page owner = register("veteran", "");
    Page connecting = throughProvider(Map.of("sub", "3"));
    for (String password : List.of(NEW_PASSWORD, PASSWORD)) {
      assertThat(connecting.url()).contains("/sign-in/first");
      connecting.getByLabel("Its name").fill("veteran");
      connecting.getByLabel("Its password").fill(password);
      press(connecting, "Connect it");
    }
    assertThat(signedIn(throughProvider(Map.of("sub", "3")))).isEqualTo("veteran");
    owner.navigate("/account");
    press(owner, "Disconnect");
    assertThat(throughProvider(Map.of("sub", "3")).url()).contains("/sign-in/first");
  }

  @Test
  void whatTheIdTokenLeavesOutComesFromUserInfoAboutTheSamePerson() throws Exception {
    provider.userInfo =
        Map.of(
            "sub",
            "thin",
            "preferred_username",
            "meena",
            "email",
            "meena@example.org",
            "email_verified",
            true);
    assertThat(throughProvider(Map.of("sub", "not thin")).getByLabel("Choose a name").inputValue())
        .isEmpty();
    Page page = throughProvider(Map.of("sub", "thin"));
    press(page, "Create account");
    assertThat(script(page).get("/account").as(AccountView.class))
        .extracting(AccountView::name, AccountView::email, AccountView::emailConfirmed)
        .containsExactly("meena", "meena@example.org", true);
  }

  @Test
  void theProvidersRefusalIsShownWithItsCause() {
    Page page = window("/");
    String answer = location(page, location(page, "/sign-in/provider"));
    assertThat(
            page.navigate(
                    answer.replaceFirst(
                        "code=[^&]*", "error=access_denied&error_description=Not+enrolled"))
                .status())
        .isEqualTo(403);
    assertThat(text(page)).contains("Campus ID did not sign you in: Not enrolled");
  }

  @Test
  void onlyAValidAnswerToThisBrowserSignsIn() {
    Page page = window("/");
    List<Map<String, Object>> wrongClaims =
        List.of(
            Map.of("sub", "x", "nonce", "another"),
            Map.of("sub", "x", "aud", "another"),
            Map.of("sub", "x", "aud", List.of(LocalProvider.CLIENT, "another")),
            Map.of("sub", "x", "azp", "another"),
            Map.of("sub", "x", "iss", provider.issuer + "/another"),
            Map.of("sub", "x", "exp", 1_000));
    for (Map<String, Object> claims : wrongClaims) {
      provider.claims = claims;
      assertThat(page.navigate("/sign-in/provider").status()).as("%s", claims).isEqualTo(403);
    }
    provider.claims =
        Map.of(
            "sub",
            "x",
            "aud",
            List.of(LocalProvider.CLIENT, "another"),
            "azp",
            LocalProvider.CLIENT);
    for (Signature signature : List.of(Signature.ANOTHERS, Signature.NONE)) {
      provider.signature = signature;
      assertThat(page.navigate("/sign-in/provider").status()).isEqualTo(403);
    }
    provider.signature = Signature.OWN;

    String answer = location(page, location(page, "/sign-in/provider"));
    Page other = window("/");
    location(other, "/sign-in/provider");
    assertThat(other.navigate(answer).status()).isEqualTo(422);
    assertThat(page.navigate(answer).url()).contains("/sign-in/first");
    assertThat(page.navigate(answer).status()).isEqualTo(422);

    // The same provider, under a name that the operator did not give.
    provider.keysAddress = provider.keysAddress.replace("127.0.0.1", "localhost");
    int before = provider.keyRequests.get();
    assertThat(page.navigate("/sign-in/provider").status()).isEqualTo(403);
    assertThat(provider.keyRequests).hasValue(before);
  }

  @Test
  void guessingIsThrottledWithoutLockingTheOwnerOut() throws Exception {
    Page owner = register("target", "");
    press(owner, "Sign out");
    Page stranger = window("/sign-in");
    for (int network = 1; network <= 5; network++) {
      for (int guess = 0; guess < 10; guess++) {
        assertThat(signIn(stranger, "TARGET", "guess", "198.51.100." + network).text())
            .contains(WRONG);
      }
      assertThat(
              signIn(stranger, "target", PASSWORD, "203.0.113.9, 198.51.100." + network).status())
          .isEqualTo(429);
      assertThat(signIn(window("/sign-in"), "target", PASSWORD, "203.0.113." + network).status())
          .isEqualTo(network < 5 ? 303 : 429);
    }
    assertThat(signIn(stranger, "target", PASSWORD, "203.0.113.4").status())
        .as("where the owner last was")
        .isEqualTo(303);

    site.setClock(Instant.now().plus(Duration.ofMinutes(10)));
    assertThat(signIn(stranger, "target", PASSWORD, "198.51.100.1").status()).isEqualTo(303);
  }

  @Test
  void registrationsAndResetsAreThrottledForEachSender() {
    var sender = Map.of("X-Forwarded-For", "198.51.100.200");
    Page page = window("/register");
    for (int tries = 1; tries <= 101; tries++) {
      assertThat(send(page, Map.of("name", "flood", "password", "short"), sender).status())
          .isEqualTo(tries <= 100 ? 422 : 429);
    }
    page.navigate("/forgot-password");
    for (int tries = 1; tries <= 21; tries++) {
      assertThat(send(page, Map.of("email", tries + "@example.org"), sender).status())
          .isEqualTo(tries <= 20 ? 200 : 429);
    }
    assertThat(signedIn(register("flood", ""))).isEqualTo("flood");
  }

  @Test
  void aDeletedAccountLeavesItsSubmissionsAndNothingElse() throws Exception {
    Page page = register("leaver", "leaver@example.org");
    Client script = script(page);
    long id = script.get("/account").as(AccountView.class).id();
    assertThat(submitToTheDemo(script).status()).isEqualTo(201);
    String confirmation = mail.link("leaver@example.org", 1);
    String link = passwordLink("leaver");
    Page elsewhere = window("/sign-in");
    enter(elsewhere, "leaver", PASSWORD, "Sign in");
    script.post("/accounts/leaver/delete", Map.of()).refused(422);

    follow(page, "Delete your account");
    photograph(page, "delete-account");
    page.getByLabel("Password").fill(PASSWORD);
    press(page, "Delete my account");

    assertThat(signedIn(elsewhere)).isEmpty();
    script.get("/account").refused(401);
    assertThat(page.navigate(confirmation).status()).isEqualTo(404);
    assertThat(page.navigate(link).status()).isEqualTo(404);
    assertThat(
            site.sql(
                "select a::text from account a join submission s on s.account_id = a.id where a.id = "
                    + id))
        .singleElement()
        .asString()
        .doesNotContain("leaver", "argon2");
    assertThat(site.sql("select 1 from api_token where account_id = " + id)).isEmpty();
    assertThat(script(register("leaver", "")).get("/account").as(AccountView.class).id())
        .isNotEqualTo(id);
  }

  @Test
  void anAdministratorDeletesOthersButTheLastOneStays() throws Exception {
    Page page = throughProvider(Map.of("sub", "unwanted", "preferred_username", "unwanted"));
    press(page, "Create account");
    Client other = site.organizer();
    other.post("/accounts/unwanted/delete", Map.of()).refused(403);
    other.post("/accounts/unheard-of/delete", Map.of()).refused(403);
    administrator.navigate("/administration");
    follow(administrator, "unwanted");
    press(administrator, "Delete this account");
    assertThat(signedIn(page)).isEqualTo("unwanted");
    administrator.getByLabel("Type the account's name").fill("unwanted");
    press(administrator, "Delete this account");
    assertThat(text(administrator)).doesNotContain("unwanted", "deleted");
    assertThat(signedIn(page)).isEmpty();
    assertThat(throughProvider(Map.of("sub", "unwanted")).url()).contains("/sign-in/first");

    String route =
        "/accounts/%s/delete".formatted(other.get("/account").as(AccountView.class).name());
    assertThat(site.administrator().post(route, Map.of()).status()).isEqualTo(204);
    site.administrator().post(route, Map.of()).refused(404);
    site.administrator()
        .post("/accounts/operator/delete", Map.of("password", PASSWORD))
        .refused(409);
  }

  @Test
  void theCookieIsSecureBehindHttps() {
    register("baker", "");
    for (String protocol : List.of("http", "https")) {
      var proxy = Map.of("X-Forwarded-Proto", protocol);
      var fields = Map.of("name", "baker", "password", PASSWORD);
      for (APIResponse answer :
          List.of(
              send(window("/sign-in"), fields, proxy),
              window("/").request().get("/sign-in/provider", options(proxy)))) {
        assertThat(answer.headersArray())
            .filteredOn(header -> header.name.equalsIgnoreCase("Set-Cookie"))
            .singleElement()
            .satisfies(header -> {
              assertThat(header.value).contains("HttpOnly", "SameSite=Lax");
              assertThat(header.value.contains("Secure")).isEqualTo(protocol.equals("https"));
            });
      }
    }
  }

  @Test
  void anInvitationHasThePublicAddressWhateverHostTheProxyAsksFor() throws Exception {
    Page page = register("inviter", "");
    script(page).post("/tasks/demo/join", Map.of("accept_terms", true));

    APIResponse team =
        page.request().get("/tasks/demo/team", options(Map.of("Host", "localhost:" + site.port)));

    assertThat(team.text()).contains(site.address() + "/tasks/demo/team?invitation=");
  }

  @Test
  void emptyInputIsRefusedAndNeverFails() throws Exception {
    for (Page page : List.of(window("/"), administrator)) {
      for (String path :
          List.of(
              "/register",
              "/forgot-password",
              "/confirm-address",
              "/welcome",
              "/account",
              "/account/delete",
              "/administration/account",
              "/sign-in/return",
              "/sign-in/first")) {
        assertThat(page.request().get(path).status()).as(path).isLessThan(500);
        assertThat(page.request().post(path).status()).as(path).isLessThan(500);
      }
    }
    site.administrator().post("/registration", Map.of()).refused(422);
    site.administrator().post("/account/email", Map.of()).refused(422);
    site.administrator().post("/accounts/unheard-of/password-link", Map.of()).refused(404);
  }

  @Test
  void aWrongSettingIsNamedBeforeAnythingStarts() throws Exception {
    site.settings.put("HOLDOUT_MAIL_SECURITY", "ssl");
    Site.Ran ran = site.run("serve", "--port", Site.freePort());
    site.settings.put("HOLDOUT_MAIL_SECURITY", "tls");

    assertThat(ran.status()).isEqualTo(1);
    assertThat(ran.err()).contains("HOLDOUT_MAIL_SECURITY must be starttls, tls or none");
  }

  @Test
  void aSiteWithNothingSetSaysWhomToAsk() throws Exception {
    Site plain = Site.shared();
    Page page = chromium.window(plain);
    assertThat(page.navigate("/sign-in/provider").status()).isEqualTo(404);
    page.navigate("/forgot-password");
    photograph(page, "forgot-password-without-mail");
    assertThat(text(page)).contains("This site sends no mail");

    var account =
        plain
            .participant()
            .post("/account/email", Map.of("email", "kept@example.org"))
            .as(AccountView.class);
    assertThat(account.email()).isEqualTo("kept@example.org");
    assertThat(plain.sql("select 1 from scheduled_tasks where task_name = 'mail'")).isEmpty();
  }

  /** Somebody new, on a network of their own. */
  private static Page window(String address) {
    Page page = chromium.window(site);
    page.setExtraHTTPHeaders(Map.of("X-Forwarded-For", "192.0.2." + ++networks));
    page.navigate(address);
    return page;
  }

  private static Page register(String name, String email) {
    Page page = window("/register");
    page.getByLabel("E-mail address").fill(email);
    enter(page, name, PASSWORD, "Create account");
    return page;
  }

  private static Page throughProvider(Map<String, Object> claims) {
    provider.claims = claims;
    Page page = window("/sign-in?next=/catalog");
    page.navigate(link(page, "Continue with Campus ID").getAttribute("href"));
    return page;
  }

  /** The account's name, or nothing for a visitor. */
  private static String signedIn(Page page) {
    page.navigate("/");
    return String.join("", page.locator("a.account").allInnerTexts());
  }

  private static Client script(Page page) {
    page.navigate("/account");
    page.getByLabel("Name of a new token").fill("script");
    press(page, "Create token");
    return new Client(site.address(), page.locator("#new-token").innerText());
  }

  private static Client.Answer submitToTheDemo(Client script) throws Exception {
    script.post("/tasks/demo/join", Map.of("accept_terms", true));
    return script.submit(
        "/tasks/demo/tracks/sentiment/submissions",
        Files.readString(Path.of("docs/examples/demo-predictions.csv")));
  }

  private static String passwordLink(String name) throws Exception {
    return site.administrator()
        .post("/accounts/" + name + "/password-link", Map.of())
        .as(AccountView.Link.class)
        .passwordLink();
  }

  private static String askForReset(String email) {
    Page page = window("/forgot-password");
    page.getByLabel("E-mail address").fill(email);
    press(page, "Mail me a link");
    return text(page);
  }

  private static void awaitEmptyOutbox() throws Exception {
    Site.await(
        "all mail is sent",
        () -> site.sql("select 1 from scheduled_tasks where task_name = 'mail'").isEmpty());
  }

  private static APIResponse signIn(Page page, String name, String password, String network) {
    return send(
        page, Map.of("name", name, "password", password), Map.of("X-Forwarded-For", network));
  }

  /** Posts the page's form with these headers, and leaves the page as it is. */
  private static APIResponse send(
      Page page, Map<String, String> typed, Map<String, String> headers) {
    var fields =
        (List<?>)
            page.evaluate(
                "[...new FormData(document.querySelector('main form'), document.querySelector('main button'))]");
    FormData form = FormData.create();
    for (Object field : fields) {
      String name = (String) ((List<?>) field).getFirst();
      form.set(
          name,
          typed.getOrDefault(name.replaceFirst(".*:", ""), (String) ((List<?>) field).getLast()));
    }
    return page.request().post(page.url(), options(headers).setForm(form));
  }

  private static String location(Page page, String address) {
    return page.request().get(address, options(Map.of())).headers().get("location");
  }

  private static RequestOptions options(Map<String, String> headers) {
    RequestOptions options = RequestOptions.create().setMaxRedirects(0);
    headers.forEach(options::setHeader);
    return options;
  }
}
