package org.holdout.boot;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes the WAR executable: unpacks it once, then runs the command line from its libraries. */
public final class Boot {
  static final String HOME = "holdout.home";
  static final String MAIN = "org.holdout.cli.Main";

  /** The launcher's request for the folder of a {@link QuickStart}. */
  private static final String PRINT_QUICK_START = "--print-quick-start";

  private Boot() {}

  public static void main(String[] args) throws Exception {
    Path war = Path.of(Boot.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path home;
    try {
      home = UnpackedWar.of(war);
    } catch (IOException e) {
      System.err.println(
          "Cannot unpack Holdout (" + e + "). Set XDG_CACHE_HOME to a folder of yours.");
      System.exit(1);
      return;
    }
    String command = args.length > 0 ? args[0] : "";
    var quick = new QuickStart(home);
    if (command.equals(PRINT_QUICK_START)) {
      System.out.println(quick.prepare() ? quick.folder() : "");
      return;
    }
    if (QuickStart.canTakeOver(command, args) && quick.prepare()) {
      System.exit(quick.run(args));
    }
    System.setProperty(HOME, home.toString());
    if (command.equals("serve")) {
      // Payara boots only from the system class path, which the application must stay off.
      appendToSystemClassPath(home.resolve("server/payara-micro.jar"));
    }
    run(new URLClassLoader(classPath(home), ClassLoader.getPlatformClassLoader()), args);
  }

  static void run(ClassLoader loader, String[] args) throws ReflectiveOperationException {
    Thread.currentThread().setContextClassLoader(loader);
    loader.loadClass(MAIN).getMethod("main", String[].class).invoke(null, (Object) args);
  }

  /**
   * Calls what {@code Instrumentation.appendToSystemClassLoaderSearch} is specified to call. An
   * agent, the only way to that interface, would slow the start of every command.
   */
  private static void appendToSystemClassPath(Path jar) throws ReflectiveOperationException {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    Method append =
        system.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
    append.setAccessible(true);
    append.invoke(system, jar.toString());
  }

  private static URL[] classPath(Path home) throws IOException {
    List<URL> urls = new ArrayList<>();
    urls.add(UnpackedWar.classes(home).toUri().toURL());
    for (Path jar : UnpackedWar.libraries(home)) {
      urls.add(jar.toUri().toURL());
    }
    return urls.toArray(new URL[0]);
  }
}
