package org.holdout.boot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The WAR's contents in the user's cache, one folder a build: {@code app} is deployed, {@code
 * server} holds Payara, {@code worker} the jars of the confined child, and {@code quick-*} a {@link
 * QuickStart} for each JDK.
 */
final class UnpackedWar {
  private static final String IN_USE = "in-use";
  private static final Duration STARTING = Duration.ofSeconds(10);

  /** Keeps this process's shared lock on its build from being collected and so released. */
  private static final List<FileChannel> HELD = new ArrayList<>();

  private UnpackedWar() {}

  /** Unpacks the WAR unless that was done, and keeps its folder from being removed. */
  static Path of(Path war) throws IOException {
    try (var zip = new ZipFile(war.toFile())) {
      try {
        return in(cache(), zip);
      } catch (IOException unusable) {
        // Containers and service accounts often have no home folder that they can write to.
        try {
          return in(temporaryCache(), zip);
        } catch (IOException e) {
          unusable.addSuppressed(e);
          throw unusable;
        }
      }
    }
  }

  /** Marks the build as running, until this process ends. */
  static void hold(Path home) throws IOException {
    FileChannel inUse = FileChannel.open(home.resolve(IN_USE), READ);
    inUse.lock(0, Long.MAX_VALUE, true);
    HELD.add(inUse);
  }

  static Path classes(Path home) {
    return home.resolve("app/WEB-INF/classes");
  }

  static List<Path> libraries(Path home) throws IOException {
    try (var jars = Files.list(home.resolve("app/WEB-INF/lib"))) {
      return jars.sorted().toList();
    }
  }

  private static Path in(Path cache, ZipFile zip) throws IOException {
    try (var turn =
        FileChannel.open(Files.createDirectories(cache).resolve("lock"), CREATE, WRITE)) {
      turn.lock();
      Path home = cache.resolve(fingerprint(zip));
      if (!Files.exists(home.resolve(IN_USE))) {
        removeUnusedBuilds(cache);
        unpack(zip, home);
        // Written last, so a folder without it was cut short and is unpacked again.
        Files.createFile(home.resolve(IN_USE));
      }
      hold(home);
      return home;
    }
  }

  private static Path cache() {
    String cache = System.getenv("XDG_CACHE_HOME");
    if (cache != null && !cache.isEmpty()) {
      return Path.of(cache, "holdout").toAbsolutePath();
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(home, ".cache", "holdout").toAbsolutePath();
  }

  /** Anyone can take a name in the temporary folder, and code will be run from this one. */
  private static Path temporaryCache() throws IOException {
    Path probe = Files.createTempDirectory("holdout");
    try {
      UserPrincipal user = Files.getOwner(probe);
      Path cache = probe.resolveSibling("holdout-cache-" + user.getName().replaceAll("\\W", "_"));
      if (!Files.exists(cache, NOFOLLOW_LINKS)) {
        // The probe is closed to other users from the start.
        try {
          Files.move(probe, cache, ATOMIC_MOVE);
        } catch (IOException e) {
          if (!Files.exists(cache, NOFOLLOW_LINKS)) {
            throw e;
          }
        }
      }
      if (!Files.isDirectory(cache, NOFOLLOW_LINKS)
          || !Files.getOwner(cache, NOFOLLOW_LINKS).equals(user)) {
        throw new AccessDeniedException(cache.toString());
      }
      return cache;
    } finally {
      Files.deleteIfExists(probe);
    }
  }

  private static String fingerprint(ZipFile zip) {
    long hash = 0;
    for (ZipEntry entry : Collections.list(zip.entries())) {
      hash = (hash * 1_000_003 + entry.getName().hashCode()) * 1_000_003 + entry.getCrc();
    }
    return "build-".concat(Long.toHexString(hash));
  }

  private static void unpack(ZipFile zip, Path home) throws IOException {
    for (ZipEntry entry : Collections.list(zip.entries())) {
      if (entry.isDirectory() || entry.getName().startsWith("org/")) {
        continue;
      }
      String name = entry.getName();
      boolean bundled = name.startsWith("WEB-INF/server/") || name.startsWith("WEB-INF/worker/");
      Path target = home.resolve(bundled ? name.substring("WEB-INF/".length()) : "app/" + name);
      Files.createDirectories(target.getParent());
      try (InputStream content = zip.getInputStream(entry)) {
        Files.copy(content, target);
      }
    }
  }

  private static void removeUnusedBuilds(Path cache) throws IOException {
    try (var builds = Files.newDirectoryStream(cache, "build-*")) {
      for (Path build : builds) {
        if (!isRunning(build)) {
          Files.deleteIfExists(build.resolve(IN_USE));
          try (var files = Files.walk(build)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
              Files.delete(file);
            }
          }
        }
      }
    }
  }

  private static boolean isRunning(Path build) throws IOException {
    if (!Files.exists(build.resolve(IN_USE))) {
      return false;
    }
    // The launcher touches the file, since its JVM takes the lock only once it has started.
    Instant touched = Files.getLastModifiedTime(build.resolve(IN_USE)).toInstant();
    if (Duration.between(touched, Instant.now()).abs().compareTo(STARTING) < 0) {
      return true;
    }
    try (var inUse = FileChannel.open(build.resolve(IN_USE), WRITE)) {
      return inUse.tryLock() == null;
    }
  }
}
