package org.holdout.inference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.holdout.inference.ArchiveReader.Entry;
import org.holdout.protocol.Debris;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A model as it is uploaded: a bare ONNX file, or a zip or tar.gz of its folder. The web server
 * uses this class too, so it loads neither ONNX Runtime nor the tokenizer.
 */
public final class ModelArchive {
  private static final int ENTRIES_SEARCHED = 10_000;

  private ModelArchive() {}

  /** Tells a model from a prediction file. An archive that cannot be listed is not a model. */
  public static boolean isModel(Path file, String name) throws IOException {
    byte[] head = head(file);
    if (isOnnx(name) || Onnx.startsLikeModel(head)) {
      return true;
    }
    if (!ArchiveReader.startsLikeArchive(head)) {
      return false;
    }
    // Passing an entry of a tar.gz means unpacking it. Weights hardly compress, but bombs do.
    long patience =
        Math.min(64 * Limits.MB + 10 * Files.size(file), Limits.fromEnvironment().modelBytes());
    try (var archive = ArchiveReader.open(file, head, ENTRIES_SEARCHED)) {
      for (int seen = 0; seen < ENTRIES_SEARCHED && patience >= 0; seen++) {
        Entry entry = archive.next();
        if (entry == null) {
          return false;
        }
        if (isOnnx(entry.name()) && !ArchiveRules.isDebris(entry.name())) {
          return true;
        }
        patience -= archive instanceof ArchiveReader.Tar ? entry.size() : 0;
      }
      return false;
    } catch (IOException | RuntimeException damaged) {
      return false;
    }
  }

  /**
   * Looks for what is wrong with an upload without running it.
   *
   * @throws Refusal with the first fault
   */
  public static void check(Path file, String name, Limits limits) throws IOException {
    if (Files.size(file) == 0) {
      throw Refusal.invalid(name + " is empty. Export the model again.");
    }
    forEachFile(file, limits.modelBytes(), limits.archiveEntries(), (_, _) -> {});
  }

  /**
   * Unpacks an upload, whose kind is told from its content, or a model's folder, into an empty one.
   *
   * @throws Refusal if the upload is to blame
   * @throws IOException if this machine is
   */
  public static void unpack(Path file, Path folder, long byteLimit, int entryLimit)
      throws IOException {
    URI root = Files.createDirectories(folder).toUri();
    forEachFile(
        file,
        byteLimit,
        entryLimit,
        (path, entry) -> {
          // Through a URI, a name becomes UTF-8 on disk whatever locale the worker was started in.
          String escaped = URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
          Path target = Path.of(URI.create(root + escaped));
          PathUtils.createParentDirectories(target);
          if (entry.file() != null && link(target, entry.file())) {
            return;
          }
          try (InputStream content = reading(entry.content());
              OutputStream out = Files.newOutputStream(target)) {
            copy(content, entry.size(), out);
          }
        });
  }

  /** Zips a model's folder. */
  public static void pack(Path folder, Path zip) throws IOException {
    Map<String, Path> files = filesOf(folder);
    try (var out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip), 1 << 16))) {
      for (var file : files.entrySet()) {
        if (!Files.isSameFile(file.getValue(), zip)) {
          var entry = new ZipEntry(file.getKey());
          // The same files then give the same bytes, which the server stores once.
          entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
          // Weights shrink by a few percent only, and more slowly than most networks carry them.
          out.setLevel(
              file.getKey().endsWith(".json") ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION);
          out.putNextEntry(entry);
          Files.copy(file.getValue(), out);
        }
      }
    }
  }

  /** By their paths in it, but for hidden ones. Follows links, as a Hugging Face cache needs. */
  private static Map<String, Path> filesOf(Path folder) throws IOException {
    var files = new TreeMap<String, Path>();
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      paths
          .filter(Files::isRegularFile)
          .forEach(file -> files.put(folder.relativize(file).toString().replace('\\', '/'), file));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    files.keySet().removeIf(Debris::includes);
    return files;
  }

  static boolean isOnnx(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".onnx");
  }

  private static void forEachFile(
      Path file, long byteLimit, int entryLimit, IOBiConsumer<String, Entry> action)
      throws IOException {
    var rules = new ArchiveRules(byteLimit, entryLimit);
    try (ArchiveReader archive =
        Files.isDirectory(file) ? new ArchiveReader.Loose(filesOf(file)) : open(file, entryLimit)) {
      for (Entry entry; (entry = next(archive)) != null; ) {
        Optional<String> path = rules.admit(entry);
        if (path.isPresent()) {
          action.accept(path.get(), entry);
        }
      }
    }
    rules.requireOneModel();
  }

  /** Saves copying gigabytes, where both are on one file system. */
  private static boolean link(Path target, Path file) {
    try {
      Files.createLink(target, file.toRealPath());
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  private static ArchiveReader open(Path file, int entryLimit) throws IOException {
    byte[] head = head(file);
    return ArchiveReader.startsLikeArchive(head)
        ? reading(() -> ArchiveReader.open(file, head, entryLimit))
        : new ArchiveReader.Loose(Map.of("model.onnx", file));
  }

  /** The limits were applied to the size that the entry claims, so it is held to that. */
  private static void copy(InputStream content, long size, OutputStream out) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int count; (count = reading(() -> content.read(buffer))) >= 0; ) {
      size -= count;
      if (size < 0) {
        throw Refusal.invalid(
            "A file in the archive is larger than the archive says. Pack it again.");
      }
      out.write(buffer, 0, count);
    }
  }

  private static @Nullable Entry next(ArchiveReader archive) {
    return reading(() -> Optional.ofNullable(archive.next())).orElse(null);
  }

  /** A failure to read is the archive's, where a failure to write is this machine's. */
  private static <T> T reading(IOSupplier<T> step) {
    try {
      return step.get();
    } catch (IOException | RuntimeException e) {
      throw Refusal.invalid(
          "The archive cannot be read: it is damaged or encrypted, or has far too many entries. Pack"
              + " the model again as a zip or tar.gz.");
    }
  }

  private static byte[] head(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(4);
    }
  }
}
