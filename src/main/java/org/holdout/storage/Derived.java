package org.holdout.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Keeps values for as long as the revision that they were derived from is current. However many
 * readers find one outdated, they wait for one derivation. Call it outside a transaction, or they
 * would hold connections meanwhile.
 */
public final class Derived<K, V> {
  private record Kept<V>(String revision, long begun, V value, long ended) {}

  private static final long LONGEST_REST_NANOS = Duration.ofMillis(400).toNanos();

  private final Cache<K, Kept<V>> kept;
  private final Cache<K, Object> turns =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  public Derived(ToIntFunction<V> kilobytes) {
    kept =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 16 / 1024)
            .weigher((K _, Kept<V> each) -> 1 + kilobytes.applyAsInt(each.value))
            .build();
  }

  /** What was derived so lately, for its cost, that doing it again would crowd out other work. */
  public Optional<V> recent(K key) {
    return Optional.ofNullable(kept.getIfPresent(key))
        .filter(found ->
            System.nanoTime() - found.ended
                < Math.min(LONGEST_REST_NANOS, 4 * (found.ended - found.begun)))
        .map(Kept::value);
  }

  public Optional<V> current(K key, Supplier<String> revision) {
    return Optional.ofNullable(kept.getIfPresent(key))
        .filter(found -> found.revision.equals(revision.get()))
        .map(Kept::value);
  }

  /** Nothing is kept under an empty revision. */
  public V get(K key, Supplier<String> revision, Supplier<V> derive) {
    long asked = System.nanoTime();
    Optional<V> current = current(key, revision);
    if (current.isPresent()) {
      return current.get();
    }
    synchronized (turns.get(key, _ -> new Object())) {
      Kept<V> found = kept.getIfPresent(key);
      // What was begun after this reader asked is new enough, even if it is outdated by now.
      if (found != null && (found.begun - asked > 0 || found.revision.equals(revision.get()))) {
        return found.value;
      }
      found = new Kept<>(revision.get(), System.nanoTime(), derive.get(), System.nanoTime());
      if (!found.revision.isEmpty()) {
        kept.put(key, found);
      }
      return found.value;
    }
  }
}
