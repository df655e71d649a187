package org.holdout.storage;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.holdout.files.Checked;
import org.holdout.files.Store;
import org.holdout.protocol.DataFolder;

/** Files by their content's hash. A file is stored for good before any row names it. */
@ApplicationScoped
public class FileStore {
  @Inject DataFolder data;
  @Inject Store store;
  @Inject Locks locks;

  public Upload receive(String name, InputStream content) throws IOException {
    return write(
        name,
        path -> {
          try (OutputStream out = Files.newOutputStream(path)) {
            content.transferTo(out);
          }
        });
  }

  /** Makes an upload of what {@code writer} puts at the path that it is given. */
  public Upload write(String name, IOConsumer<Path> writer) throws IOException {
    Path path = Files.createTempFile(data.scratch(), "upload", null);
    try {
      writer.accept(path);
      try (InputStream written = Files.newInputStream(path)) {
        return new Upload(printable(name), path, DigestUtils.sha256Hex(written), Files.size(path));
      }
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  private static String printable(String name) {
    return StringUtils.right(name.replaceAll("[\\p{Cc}\\p{Cs}]", ""), 250);
  }

  /** Does the slow part of keeping it. Call it before a transaction, to keep that short. */
  public void flush(Upload upload) throws IOException {
    store.stage(upload.hash(), upload.path());
  }

  /** Moves an upload into the store, durably. It is not swept away before this transaction ends. */
  public void keep(Upload upload) throws IOException {
    locks.share(lockOf(upload.hash()));
    store.keep(upload.hash(), upload.path());
  }

  static String lockOf(String hash) {
    return "file " + hash;
  }

  /** Of a split's texts or tags. */
  public Path path(String hash) {
    return Uncheck.get(() -> store.local(hash));
  }

  /** Of an upload. It is read when the content is, which is outside any transaction. */
  public IOConsumer<OutputStream> content(String hash) {
    return out -> Checked.copy(hash, store.open(hash), out);
  }
}
