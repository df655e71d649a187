package org.holdout.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** Copies a stored file, and makes sure that all of it arrived as it was stored. */
public final class Checked {
  /** A file's content is not what its name says. */
  public static final class Damaged extends IOException {
    private static final long serialVersionUID = 1L;

    Damaged(String hash) {
      super("The stored file %s is damaged or cut short.".formatted(hash));
    }
  }

  private Checked() {}

  /** Closes the content. */
  public static void copy(String hash, InputStream content, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      copy(hash, content, out);
    }
  }

  /** Closes the content, and not the target. */
  public static void copy(String hash, InputStream content, OutputStream target)
      throws IOException {
    try (var hashed = new DigestInputStream(content, DigestUtils.getSha256Digest())) {
      hashed.transferTo(target);
      if (!HexFormat.of().formatHex(hashed.getMessageDigest().digest()).equals(hash)) {
        throw new Damaged(hash);
      }
    }
  }
}
