package org.holdout.server;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.logging.ErrorManager;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.holdout.protocol.DataFolder;

/** Sends the libraries' logging to a file, which leaves the console to Holdout's own few lines. */
final class Logs {
  /** Held here, since a logger that nobody holds loses its filter. */
  private static final Logger PAYARA = Logger.getLogger("PayaraMicro");

  private Logs() {}

  static Path file(DataFolder data) {
    return data.logs().resolve("server.log");
  }

  /** Configures this JVM's logging, and returns the settings for Payara, which resets it. */
  static Path configure(DataFolder data, boolean toConsole) throws IOException {
    Files.createDirectories(data.logs());
    String handler = "java.util.logging.FileHandler";
    var settings = new Properties();
    settings.setProperty(
        "handlers", toConsole ? handler + ",java.util.logging.ConsoleHandler" : handler);
    settings.setProperty(".level", "INFO");
    // It would print each expired authority in the JDK's list, in full, at every start.
    settings.setProperty("javax.enterprise.system.security.ssl.level", "SEVERE");
    settings.setProperty(handler + ".pattern", file(data).toString().replace("%", "%%"));
    settings.setProperty(handler + ".append", "true");
    settings.setProperty(handler + ".limit", "50000000");
    settings.setProperty(handler + ".encoding", "UTF-8");
    settings.setProperty(handler + ".formatter", "java.util.logging.SimpleFormatter");
    settings.setProperty(
        "java.util.logging.SimpleFormatter.format", "%1$tF %1$tT %4$s %3$s: %5$s%6$s%n");
    Path file = data.scratch().resolve("logging.properties");
    try (var out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    try (InputStream in = Files.newInputStream(file)) {
      LogManager.getLogManager().readConfiguration(in);
    }
    // Payara's shutdown hook prints this to the console, whenever it runs after the JDK's own.
    PAYARA.setFilter(entry -> !"Payara Micro STOPPED.".equals(entry.getMessage()));
    return file;
  }

  /**
   * At exit the JDK closes the file while Payara may be writing to it, and would print that on the
   * console. Call this once Payara has made its handlers.
   */
  static void ignoreWritesAfterClosing() {
    for (Handler handler : Logger.getLogger("").getHandlers()) {
      handler.setErrorManager(
          new ErrorManager() {
            @Override
            public synchronized void error(String message, Exception cause, int code) {
              if (!(cause instanceof NullPointerException)) {
                super.error(message, cause, code);
              }
            }
          });
    }
  }
}
