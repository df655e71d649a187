package org.holdout.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that has arrived whole and waits in the scratch folder. Closing it deletes it, unless the
 * store has kept it.
 *
 * @param name what the sender called it; never used as a path
 * @param hash its SHA-256, and its key in the store
 */
public record Upload(String name, Path path, String hash, long bytes) implements AutoCloseable {
  /** The name without any folders. */
  public String fileName() {
    return fileName(name);
  }

  public static String fileName(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
