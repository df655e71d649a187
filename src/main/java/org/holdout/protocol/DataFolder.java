package org.holdout.protocol;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Everything that one server keeps. Commands on its machine find its address and tokens here. */
public record DataFolder(Path root) {
  /** The system property through which {@code serve} tells the application. */
  public static final String PROPERTY = "holdout.data";

  private static final SecureRandom RANDOM = new SecureRandom();

  public static DataFolder standard() {
    String chosen = Variables.ofProcess().text("DATA");
    if (!chosen.isEmpty()) {
      return new DataFolder(Path.of(chosen).toAbsolutePath());
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return new DataFolder(Path.of(home, ".local", "share", "holdout"));
  }

  public Path address() {
    return root.resolve("address");
  }

  public Path adminToken() {
    return root.resolve("admin-token");
  }

  public Path workerToken() {
    return root.resolve("worker-token");
  }

  public Path database() {
    return root.resolve("postgres");
  }

  public Path databasePassword() {
    return root.resolve("postgres-password");
  }

  public Path applicationPassword() {
    return root.resolve("postgres-application-password");
  }

  public Path files() {
    return root.resolve("files");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** Emptied at each start. It shares a file system with the store, so a move there is atomic. */
  public Path scratch() {
    return root.resolve("tmp");
  }

  /** Holds the key of the administrator's one-time link, for {@code serve} to print. */
  public Path setupKey() {
    return scratch().resolve("setup-key");
  }

  /** 192 random bits as text that needs no quoting anywhere. */
  public static String newSecret() {
    byte[] bytes = new byte[24];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** The secret in this file, which is made, readable by its owner alone, if it is missing. */
  public static String secret(Path file) throws IOException {
    if (!Files.exists(file)) {
      writeSecret(file, newSecret());
    }
    return Files.readString(file).strip();
  }

  public static void writeSecret(Path file, String secret) throws IOException {
    // A temporary file is created with mode 0600.
    Path draft = Files.createTempFile(file.getParent(), "secret", null);
    Files.writeString(draft, secret + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
