package org.holdout.accounts;

import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.net.URI;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.AccountSettings.Security;
import org.holdout.protocol.Printable;

/** Hands letters to the operator's SMTP server. */
record MailServer(AccountSettings.Mail settings, String publicAddress) {
  private static final String PATIENCE_MILLISECONDS = "15000";

  /**
   * A server may pause before it greets, and to give up on one that has the mail sends it twice.
   */
  private static final String ANSWER_MILLISECONDS = "120000";

  /** Any other refusal, such as of relaying, may end once the operator has mended a setting. */
  private static final Pattern NO_SUCH_MAILBOX = Pattern.compile(" 5\\d\\d[ -]5\\.1\\.[1236]\\b");

  private static final Logger LOG = Logger.getLogger(MailServer.class.getName());

  /** Throws if another try could go better. */
  void send(Letter letter) throws MessagingException {
    var message = new MimeMessage(Session.getInstance(properties()));
    message.setFrom(new InternetAddress(settings.from(), true));
    message.setRecipient(Message.RecipientType.TO, new InternetAddress(letter.to(), true));
    // A line break would start a header, and a mail reader decodes whatever follows "=?".
    message.setSubject(Printable.line(letter.subject(), 200).replace("=?", "= ?"), "UTF-8");
    message.setHeader("Auto-Submitted", "auto-generated");
    message.setText(letter.text().strip() + "\n\n" + publicAddress + letter.path() + "\n", "UTF-8");
    try {
      if (settings.user().isEmpty()) {
        Transport.send(message);
      } else {
        Transport.send(message, settings.user(), settings.password());
      }
    } catch (SendFailedException e) {
      String answer = Printable.line(ExceptionUtils.getRootCauseMessage(e), 300);
      if (ArrayUtils.isEmpty(e.getInvalidAddresses()) || !NO_SUCH_MAILBOX.matcher(answer).find()) {
        throw e;
      }
      LOG.warning("%s knows no such recipient: %s".formatted(settings.host(), answer));
    }
  }

  private Properties properties() {
    var properties = new Properties();
    properties.setProperty("mail.smtp.host", settings.host());
    properties.setProperty("mail.smtp.port", Integer.toString(settings.port()));
    // Without these two, Jakarta Mail looks up this machine's name and puts it in the mail.
    properties.setProperty("mail.from", settings.from());
    properties.setProperty("mail.smtp.localhost", ownName());
    String startTls = Boolean.toString(settings.security() == Security.STARTTLS);
    properties.setProperty("mail.smtp.starttls.enable", startTls);
    properties.setProperty("mail.smtp.starttls.required", startTls);
    properties.setProperty(
        "mail.smtp.ssl.enable", Boolean.toString(settings.security() == Security.TLS));
    properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
    properties.setProperty("mail.smtp.connectiontimeout", PATIENCE_MILLISECONDS);
    properties.setProperty("mail.smtp.timeout", ANSWER_MILLISECONDS);
    properties.setProperty("mail.smtp.writetimeout", PATIENCE_MILLISECONDS);
    // Or a connection that breaks after the mail was taken would count as a failure.
    properties.setProperty("mail.smtp.quitwait", "false");
    return properties;
  }

  /** For the greeting, where SMTP has its own way to write an IP address. */
  private String ownName() {
    return URI.create(publicAddress)
        .getHost()
        .replace("[", "[IPv6:")
        .replaceFirst("^[\\d.]+$", "[$0]");
  }
}
