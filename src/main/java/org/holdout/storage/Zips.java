package org.holdout.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.io.FileUtils;
import org.holdout.formats.ZipArchive;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;

/**
 * Opens a zip of several files that belong together. Hidden files and macOS debris are left out.
 */
public final class Zips {
  private Zips() {}

  /** None if it is no zip, or one that its reader will refuse. */
  public static List<String> names(Upload upload, Limits limits) throws IOException {
    try (InputStream head = Files.newInputStream(upload.path())) {
      if (head.read() != 'P' || head.read() != 'K') {
        return List.of();
      }
    }
    try (var zip = new ZipArchive(upload.path(), upload.fileName(), limits)) {
      return zip.files().stream().map(ZipArchiveEntry::getName).toList();
    } catch (Refusal _) {
      return List.of();
    }
  }

  /**
   * Unpacks the wanted files, which may have {@code mostBytes} in all, and adds them to {@code
   * into}.
   */
  public static List<Upload> unpack(
      Upload archive,
      Predicate<String> wanted,
      long mostBytes,
      Uploads into,
      FileStore store,
      Limits limits)
      throws IOException {
    var unpacked = new ArrayList<Upload>();
    long left = mostBytes;
    try (var zip = new ZipArchive(archive.path(), archive.fileName(), limits)) {
      for (ZipArchiveEntry entry : zip.files()) {
        if (wanted.test(entry.getName())) {
          long most = Math.min(left, limits.fileBytes());
          unpacked.add(
              into.add(store.write(entry.getName(), path -> extract(zip, entry, path, most))));
          left -= unpacked.getLast().bytes();
        }
      }
    }
    return unpacked;
  }

  private static void extract(ZipArchive zip, ZipArchiveEntry entry, Path path, long most)
      throws IOException {
    try (OutputStream out = Files.newOutputStream(path)) {
      zip.extract(
          entry,
          out,
          most,
          () ->
              Refusal.tooLarge(
                  "Unpacked, %s may have at most %s."
                      .formatted(entry.getName(), FileUtils.byteCountToDisplaySize(most))));
    }
  }
}
