package org.holdout.boot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A JVM that is set up for short commands: it finds their classes loaded and linked in an
 * ahead-of-time cache. The JDK caches only what comes from jars on the system class path, and the
 * cache must be named on the command line, so the JVM that {@code java -jar} started cannot use it.
 *
 * <p>The launcher starts this JVM directly, from the file {@code options} in {@link #folder}.
 */
final class QuickStart {
  static final List<String> OPTION_VARIABLES =
      List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

  /** These have children and signals to look after, which a second JVM would only complicate. */
  private static final Set<String> SUPERVISORS = Set.of("serve", "warm-up", "worker", "predict");

  private static final List<String> TUNING =
      List.of(
          // A small young generation keeps the peak memory close to the data that is kept.
          "-XX:+UseSerialGC",
          "-Xmn16m",
          // Deep inlining takes the optimizing compiler longer than a million rows take to read.
          "-XX:FreqInlineSize=50",
          "-XX:InlineSmallCode=500",
          "-XX:-UsePerfData",
          // Picocli and Gson reflect on each member once, too seldom to generate code for it.
          "-Djdk.reflect.useNativeAccessorOnly=true",
          // A cache that no longer fits the JDK is ignored, and that is not worth a warning.
          "-Xlog:aot*=off,cds*=off",
          "--enable-native-access=ALL-UNNAMED");

  /** Below this, the optimizing compiler costs more than it gains. The launcher says the same. */
  private static final long LARGE_FILE_BYTES = 8 << 20;

  private static final Duration RETRY = Duration.ofMinutes(10);

  private final Path home;
  private final Path folder;
  private final Path options;

  QuickStart(Path home) {
    this.home = home;
    int key =
        Objects.hash(
            home.toString(),
            System.getProperty("java.home"),
            System.getProperty("java.runtime.version"));
    // With + on strings, each start would pay for linking the call.
    folder = home.resolve("quick-".concat(Integer.toHexString(key)));
    options = folder.resolve("options");
  }

  Path folder() {
    return folder;
  }

  /** Whether a second JVM would do just what this one was asked to. */
  static boolean canTakeOver(String command, String[] args) {
    if (SUPERVISORS.contains(command)) {
      return false;
    }
    for (String argument : args) {
      // A child inherits no descriptors but the standard three, so <(...) would name nothing.
      if (argument.startsWith("/dev/fd/") || argument.startsWith("/proc/self/")) {
        return false;
      }
    }
    for (String variable : OPTION_VARIABLES) {
      if (System.getenv(variable) != null) {
        return false;
      }
    }
    String[] started = ProcessHandle.current().info().arguments().orElse(new String[0]);
    return started.length > 0 && started[0].equals("-jar");
  }

  /** Makes the cache unless it is there, and says whether it is. Commands also run without. */
  boolean prepare() throws InterruptedException {
    if (Files.exists(options)) {
      return true;
    }
    Path tried = folder.resolve("tried");
    try (var turn =
        FileChannel.open(Files.createDirectories(folder).resolve("lock"), CREATE, WRITE)) {
      // To run without the cache is quicker than to wait for another process to make it.
      if (turn.tryLock() != null && !Files.exists(options) && !isRecent(tried)) {
        Files.writeString(tried, Instant.now().toString());
        make();
      }
      return Files.exists(options);
    } catch (IOException | UncheckedIOException e) {
      return false;
    }
  }

  /** Runs a command in the second JVM, and returns its exit status. */
  int run(String[] args) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(java(), "@".concat(options.toString())));
    if (!namesLargeFile(args)) {
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.add(QuickMain.class.getName());
    command.addAll(List.of(args));
    Process child = new ProcessBuilder(command).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
    return child.waitFor();
  }

  private static boolean namesLargeFile(String[] args) {
    for (String argument : args) {
      if (new File(argument).length() > LARGE_FILE_BYTES) {
        return true;
      }
    }
    return false;
  }

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** Where the cache cannot be made, not every command should lose seconds to another try. */
  private static boolean isRecent(Path tried) throws IOException {
    return Files.exists(tried)
        && Files.getLastModifiedTime(tried).toInstant().plus(RETRY).isAfter(Instant.now());
  }

  private void make() throws IOException, InterruptedException {
    Path jar = folder.resolve("commands.jar");
    CommandsJar.write(home, jar);
    var classPath = new StringJoiner(File.pathSeparator).add(jar.toString());
    UnpackedWar.libraries(home).forEach(library -> classPath.add(library.toString()));
    var arguments = new ArrayList<>(TUNING);
    arguments.addAll(List.of("-D" + Boot.HOME + "=" + home, "-cp", classPath.toString()));

    // A name of its own: the rehearsal of a process that was killed may still be writing.
    Path cache = Files.createTempDirectory(folder, "rehearsal").resolve("commands.aot");
    if (!Rehearsal.record(arguments, cache)) {
      return;
    }
    arguments.add("-XX:AOTCache=" + cache);
    Path draft =
        Files.write(
            folder.resolve("options.draft"),
            arguments.stream().map(QuickStart::quoted).toList(),
            Charset.forName(System.getProperty("native.encoding")));
    for (Path file : List.of(jar, cache, draft)) {
      try (var written = FileChannel.open(file, WRITE)) {
        written.force(true);
      }
    }
    // Last and at once, so that whoever finds the options finds all that they name.
    Files.move(draft, options, ATOMIC_MOVE);
  }

  private static String quoted(String argument) {
    return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
