package org.holdout.accounts;

import com.password4j.Argon2Function;
import com.password4j.Password;
import com.password4j.types.Argon2;
import java.text.Normalizer;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** Argon2id at OWASP's recommended cost. Each hash names its own cost, so that can be raised. */
final class Passwords {
  private static final int SHORTEST = 10;
  private static final int LONGEST = 1_000;
  private static final Argon2Function ARGON2 =
      Argon2Function.getInstance(19 * 1024, 2, 1, 32, Argon2.ID);

  /** Each hash takes 19 MB, so a rush of sign-ins must queue. */
  private static final Semaphore AT_ONCE =
      new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  private Passwords() {}

  static String hash(String password) {
    if (password.length() < SHORTEST || password.length() > LONGEST) {
      throw Refusal.invalid("A password has %d to %,d characters.".formatted(SHORTEST, LONGEST));
    }
    return inTurn(() -> Password.hash(normal(password)).addRandomSalt(16).with(ARGON2).getResult());
  }

  /** Takes as long without a hash, so that the time does not tell who has an account. */
  static boolean matches(String password, @Nullable String hash) {
    if (hash == null) {
      var _ = hash("no account has this password");
      return false;
    }
    return inTurn(() ->
        Password.check(normal(password), hash).with(Argon2Function.getInstanceFromHash(hash)));
  }

  /** Keyboards spell the same Indic or accented letter in different code points. */
  private static String normal(String password) {
    return Normalizer.normalize(password, Normalizer.Form.NFKC);
  }

  private static <T> T inTurn(Supplier<T> work) {
    AT_ONCE.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      AT_ONCE.release();
    }
  }
}
