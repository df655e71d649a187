package org.holdout.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;

/** Makes a data folder one process's own, and ready for use. */
final class FolderLock {
  private FolderLock() {}

  static FileChannel take(DataFolder data) throws IOException {
    return tryToTake(data)
        .orElseThrow(() ->
            Refusal.conflict(
                "Another Holdout is using "
                    + data.root()
                    + ". Stop it, or choose another --data."));
  }

  /** Closing the channel gives it up. */
  static Optional<FileChannel> tryToTake(DataFolder data) throws IOException {
    Files.createDirectories(data.root());
    Path lockFile = data.root().resolve("holdout.lock");
    // Scratch files are deleted below, which must never happen in a folder of somebody else's.
    if (!Files.exists(lockFile) && Files.exists(data.scratch())) {
      throw Refusal.invalid(data.root() + " holds other files. Give --data a folder of its own.");
    }
    var lock = FileChannel.open(lockFile, CREATE, WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      return Optional.empty();
    }
    if (Files.exists(data.scratch())) {
      PathUtils.deleteDirectory(data.scratch());
    }
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    for (Path folder : new Path[] {data.scratch(), data.files(), data.logs()}) {
      Files.createDirectories(folder, ownerOnly);
    }
    return Optional.of(lock);
  }
}
