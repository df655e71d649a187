package org.holdout.accounts;

import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskDescriptor;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.mail.MessagingException;
import java.time.Duration;
import java.util.UUID;
import org.holdout.protocol.AccountSettings;
import org.holdout.protocol.Json;
import org.holdout.storage.Background;

/** Sends mail in the background, so that no request waits for the mail server or fails with it. */
@ApplicationScoped
class Outbox implements Background.Work {
  private static final TaskDescriptor<String> MAIL = TaskDescriptor.of("mail", String.class);

  /** Each wait is twice the last, which makes about a day in all. */
  private static final int RETRIES = 14;

  private static final Duration FIRST_WAIT = Duration.ofSeconds(5);

  @Inject AccountSettings settings;
  @Inject Background background;
  @Inject Letters letters;

  /** Joins the caller's transaction. Without a mail server it does nothing. */
  void add(Order order) {
    if (settings.mail() != null) {
      background.enqueue(
          MAIL.instance(UUID.randomUUID().toString()).data(Json.write(order)).build());
    }
  }

  @Override
  public Task<?> job() {
    return Tasks.oneTime(MAIL)
        .onFailure(
            FailureHandler.<String>maxRetries(RETRIES).withBackoff(FIRST_WAIT, 2).thenRemove())
        .execute(
            (job, _) -> letters.write(Json.read(job.getData(), Order.class)).ifPresent(this::send));
  }

  private void send(Letter letter) {
    AccountSettings.Mail mail = settings.mail();
    if (mail == null) {
      return;
    }
    try {
      new MailServer(mail, settings.publicAddress()).send(letter);
    } catch (MessagingException e) {
      throw new IllegalStateException(mail.host() + " did not take a mail", e);
    }
  }
}
