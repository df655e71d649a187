package org.holdout.site;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

final class Zipped {
  private Zipped() {}

  static byte[] of(Map<String, byte[]> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** The same zip with one more file, of this many bytes that do not compress. */
  static byte[] withBallast(byte[] zip, int bytes, Path scratch) throws IOException {
    Path file = Files.write(Files.createTempFile(scratch, "heavy", ".zip"), zip);
    byte[] ballast = new byte[bytes];
    new Random(1).nextBytes(ballast);
    try (FileSystem entries = FileSystems.newFileSystem(file)) {
      Files.write(entries.getPath("ballast.bin"), ballast);
    }
    return Files.readAllBytes(file);
  }
}
