package org.holdout.files;

import java.nio.file.Path;
import org.holdout.protocol.Refusal;

/** Where {@code boot} has unpacked the WAR, for those that start further processes from it. */
public record Build(Path home) {
  public static final String PROPERTY = "holdout.home";

  public static Build running() {
    String home = System.getProperty(PROPERTY);
    if (home == null) {
      throw Refusal.unavailable("This command works only as 'java -jar holdout.war'.");
    }
    return new Build(Path.of(home).toAbsolutePath());
  }

  /** The program that runs this JVM. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public Path application() {
    return home.resolve("app");
  }

  public Path classes() {
    return application().resolve("WEB-INF/classes");
  }

  public Path libraries() {
    return application().resolve("WEB-INF/lib");
  }
}
