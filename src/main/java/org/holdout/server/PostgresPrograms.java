package org.holdout.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.holdout.protocol.Refusal;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL build that ships inside the WAR. */
final class PostgresPrograms {
  private PostgresPrograms() {}

  /** Unpacks it unless that was done before, and returns the folder of its programs. */
  static Path unpackedIn(Path cache) throws IOException {
    Path installed = Files.createDirectories(cache).resolve("postgres");
    try (var turn = FileChannel.open(cache.resolve("postgres.lock"), CREATE, WRITE)) {
      turn.lock();
      if (!Files.exists(installed)) {
        Path draft = Files.createTempDirectory(cache, "postgres");
        unpack(draft);
        Files.move(draft, installed, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return installed.resolve("bin").toAbsolutePath();
  }

  private static void unpack(Path folder) throws IOException {
    try (var tar =
        new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive())))) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        Path target = folder.resolve(entry.getName());
        Files.createDirectories(entry.isDirectory() ? target : target.getParent());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(target, Path.of(entry.getLinkName()));
        } else if (entry.isFile()) {
          Files.copy(tar, target);
          Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwx------"));
        }
      }
    }
  }

  private static InputStream archive() {
    String system = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    if (!system.equals("Linux amd64")) {
      throw Refusal.unavailable("The server runs on Linux x86-64, and this is " + system + ".");
    }
    return Objects.requireNonNull(
        PostgresPrograms.class.getResourceAsStream("/postgres-linux-x86_64.txz"));
  }
}
