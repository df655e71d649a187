package org.holdout.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Variables;

/** Files that never change, under flat names: the hash of their content. */
public interface Store {
  /** The one name that is no hash. It holds the id of the site whose files these are. */
  String OWNER = "site";

  /** The key of the advisory lock that backups share, and that keeps files from being deleted. */
  long BACKUP_LOCK = 1;

  /** A file, with the time at which it was stored. */
  record Listed(String name, Instant at) {}

  static Store of(DataFolder data, Variables variables) {
    return Bucket.of(variables, data.scratch()).orElseGet(() -> new Folder(data.files()));
  }

  static boolean isHash(String name) {
    return name.matches("[0-9a-f]{64}");
  }

  /** Throws {@link java.nio.file.NoSuchFileException} if the store answers, and lacks it. */
  InputStream open(String name) throws IOException;

  /** For those that are read often: a path on this machine, which lasts while the server runs. */
  Path local(String name) throws IOException;

  /** Does the slow part of {@link #keep} ahead of it, and leaves the file where it is. */
  void stage(String name, Path file) throws IOException;

  /** Once this returns, the content outlasts a crash. The file may have been moved. */
  void keep(String name, Path file) throws IOException;

  void delete(String name) throws IOException;

  /** Hands over all files, up to a thousand at a time. */
  void list(Consumer<List<Listed>> page) throws IOException;
}
