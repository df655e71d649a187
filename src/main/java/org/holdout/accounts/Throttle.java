package org.holdout.accounts;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.holdout.protocol.Problem;
import org.holdout.protocol.Refusal;
import org.holdout.storage.Sql;

/** Counts tries in a window that opens with the first. Refused ones never make it longer. */
@ApplicationScoped
@Transactional
class Throttle {
  /** What is counted, for whom, and how many are let through in how many minutes. */
  enum Rule {
    GUESSES_BY_SENDER(100, 10),
    GUESSES_BY_SENDER_AT_NAME(10, 10),
    GUESSES_AT_NAME(50, 10),
    GUESSES_WHILE_SIGNED_IN(10, 10),
    PROVIDER_VISITS_BY_SENDER(200, 10),
    // A class that registers together shares one address.
    REGISTRATIONS_BY_SENDER(100, 60),
    RESETS_BY_SENDER(20, 60),
    RESETS_TO_ADDRESS(3, 60),
    CONFIRMATIONS_BY_ACCOUNT(10, 60),
    CONFIRMATIONS_TO_ADDRESS(5, 60);

    private final int tries;
    private final int minutes;

    Rule(int tries, int minutes) {
      this.tries = tries;
      this.minutes = minutes;
    }

    Counter of(Object whom) {
      return new Counter(this, Tokens.hash(name() + " " + whom));
    }
  }

  record Counter(Rule rule, String key) {}

  private record Window(int tries, Instant endsAt) {}

  @Inject Sql sql;
  @Inject Clock clock;

  /** Counts one try on each, or refuses and counts none. Call it before the try, as tries race. */
  void count(List<Counter> counters) {
    Instant now = clock.instant();
    for (Counter counter : counters) {
      Window window =
          sql.list(
                  Window.class,
                  """
                  insert into throttle as t values (?1, 1, ?2)
                  on conflict (key) do update set
                    tries = case when t.ends_at > ?3 then t.tries + 1 else 1 end,
                    ends_at = case when t.ends_at > ?3 then t.ends_at else excluded.ends_at end
                  returning tries, ends_at\
                  """,
                  counter.key,
                  now.plus(Duration.ofMinutes(counter.rule.minutes)),
                  now)
              .getFirst();
      if (window.tries > counter.rule.tries) {
        throw tooMany(Duration.between(now, window.endsAt).toMinutes() + 1);
      }
    }
  }

  /** Takes back a try that turned out to be no guess. */
  void forgive(List<Counter> counters) {
    for (Counter counter : counters) {
      sql.update("update throttle set tries = tries - 1 where key = ?1 and tries > 0", counter.key);
    }
  }

  /** Passes over rows in use, since waiting for them in another order could deadlock. */
  void sweep() {
    sql.update(
        """
        delete from throttle
        where key in (select key from throttle where ends_at <= ?1 for update skip locked)\
        """,
        clock.instant());
  }

  private static Refusal tooMany(long minutes) {
    String wait = minutes == 1 ? "a minute" : minutes + " minutes";
    return new Refusal(
        new Problem(
            "Too many tries",
            429,
            "That was tried too often. Try again in " + wait + ".",
            List.of()));
  }
}
