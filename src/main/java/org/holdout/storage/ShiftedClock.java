package org.holdout.storage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.apache.commons.io.function.Uncheck;

/**
 * For rehearsals and tests: runs ahead by the duration in a file, such as P3D, which it reads each
 * time.
 */
final class ShiftedClock implements InstantSource {
  private final Path shift;

  ShiftedClock(Path shift) {
    this.shift = shift;
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(Duration.parse(Uncheck.get(() -> Files.readString(shift)).strip()));
  }
}
