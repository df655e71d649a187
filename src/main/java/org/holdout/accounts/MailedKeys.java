package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.holdout.protocol.DataFolder;
import org.holdout.storage.Sql;

/**
 * The keys in mailed links, of which only hashes are stored. A new one leaves earlier ones valid,
 * or a stranger could spoil each link by asking for another.
 */
@ApplicationScoped
@Transactional
class MailedKeys {
  enum Purpose {
    CONFIRMATION(48),
    RESET(1);

    private final int hours;

    Purpose(int hours) {
      this.hours = hours;
    }
  }

  @Inject Sql sql;
  @Inject Clock clock;

  String issue(long account, Purpose purpose) {
    String key = DataFolder.newSecret();
    sql.update(
        "insert into mailed_key values (?1, ?2, ?3, ?4)",
        Tokens.hash(key),
        account,
        purpose.name(),
        clock.instant().plus(Duration.ofHours(purpose.hours)));
    return key;
  }

  Optional<Long> owner(String key, Purpose purpose) {
    return sql
        .list(
            Long.class,
            "select account_id from mailed_key where hash = ?1 and purpose = ?2 and expires_at > ?3",
            Tokens.hash(key),
            purpose.name(),
            clock.instant())
        .stream()
        .findFirst();
  }

  void revoke(long account, Purpose... purposes) {
    for (Purpose purpose : purposes) {
      sql.update(
          "delete from mailed_key where account_id = ?1 and purpose = ?2", account, purpose.name());
    }
  }

  void sweep() {
    sql.update("delete from mailed_key where expires_at <= ?1", clock.instant());
  }
}
