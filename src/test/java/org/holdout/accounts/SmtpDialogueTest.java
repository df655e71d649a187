package org.holdout.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.mail.MessagingException;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.AccountSettings.Security;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmtpDialogueTest {
  private static final String SITE = "https://tasks.example.org";

  private static SSLContext usual;
  private static SSLContext loopback;
  private static SSLContext otherHosts;

  @BeforeAll
  static void makeCertificates(@TempDir Path folder) throws Exception {
    usual = SSLContext.getDefault();
    loopback = LoopbackCertificate.of("ip:127.0.0.1", folder).context();
    otherHosts = LoopbackCertificate.of("dns:smtp.example.org", folder).context();
  }

  @AfterAll
  static void trustAsUsual() {
    SSLContext.setDefault(usual);
  }

  @ParameterizedTest
  @EnumSource(names = {"STARTTLS", "TLS"})
  void thePasswordAndTheMailAreEncrypted(Security security) throws Exception {
    SSLContext.setDefault(loopback);
    try (var smtp = new ScriptedSmtp(security, loopback)) {
      send(smtp, security, SITE);
      assertThat(smtp.inTheClear).isSubsetOf("EHLO tasks.example.org", "STARTTLS");
      assertThat(smtp.encrypted)
          .contains("Subject: News")
          .anyMatch(line -> line.startsWith("AUTH PLAIN"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "STARTTLS, true, No subject alternative names matching",
    "TLS, true, No subject alternative names matching",
    "STARTTLS, false, PKIX",
    "TLS, false, PKIX"
  })
  void aServerWithAnotherHostsOrAnUnknownCertificateGetsNothing(
      Security security, boolean trusted, String cause) throws Exception {
    SSLContext.setDefault(trusted ? otherHosts : usual);
    try (var smtp = new ScriptedSmtp(security, trusted ? otherHosts : loopback)) {
      assertThatThrownBy(() -> send(smtp, security, SITE)).hasStackTraceContaining(cause);
      assertThat(smtp.inTheClear).isSubsetOf("EHLO tasks.example.org", "STARTTLS");
      assertThat(smtp.encrypted).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "450 Come back later",
        "530 5.7.0 Authentication required",
        "550 relay not permitted"
      })
  void aRefusalThatMayEndIsWorthAnotherTry(String answer) throws Exception {
    try (var smtp = new ScriptedSmtp(Security.NONE, loopback)) {
      smtp.answerToRecipient = answer;
      assertThatThrownBy(() -> send(smtp, Security.NONE, SITE)).hasRootCauseMessage(answer + "\n");
    }
  }

  @Test
  void aMailboxThatDoesNotExistIsNotTriedAgain() throws Exception {
    try (var certain = new ScriptedSmtp(Security.NONE, loopback)) {
      certain.answerToRecipient = "550 5.1.1 No such user";
      send(certain, Security.NONE, SITE);
      assertThat(certain.inTheClear).contains("RCPT TO:<team@example.org>").doesNotContain("DATA");
    }
  }

  @Test
  void aServerThatIsSlowToTakeTheMailIsWaitedFor() throws Exception {
    try (var smtp = new ScriptedSmtp(Security.NONE, loopback)) {
      smtp.pauseAfterMail = Duration.ofSeconds(16);
      send(smtp, Security.NONE, SITE);
      assertThat(smtp.inTheClear).containsOnlyOnce("Subject: News");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "https://1.example.org, 1.example.org",
    "http://192.0.2.1:8080, [192.0.2.1]",
    "http://[2001:db8::1], [IPv6:2001:db8::1]"
  })
  void theGreetingNamesTheSiteAsSmtpWritesIt(String site, String name) throws Exception {
    try (var smtp = new ScriptedSmtp(Security.NONE, loopback)) {
      send(smtp, Security.NONE, site);
      assertThat(smtp.inTheClear).startsWith("EHLO " + name);
    }
  }

  private static void send(ScriptedSmtp smtp, Security security, String site)
      throws MessagingException {
    var settings =
        new AccountSettings.Mail(
            "127.0.0.1", smtp.port(), security, "holdout", "secret", "holdout@example.org");
    new MailServer(settings, site).send(new Letter("team@example.org", "News", "Text", "/"));
  }
}
