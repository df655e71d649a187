package org.holdout.boot;

import java.io.IOException;
import java.nio.file.Path;

/** Where the JVM of a {@link QuickStart} begins, with the application on the system class path. */
public final class QuickMain {
  private QuickMain() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    UnpackedWar.hold(Path.of(System.getProperty(Boot.HOME)));
    Boot.run(ClassLoader.getSystemClassLoader(), args);
  }
}
