package org.holdout.inference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.holdout.inference.ArchiveReader.Entry;
import org.holdout.inference.ArchiveReader.Kind;
import org.holdout.protocol.Debris;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;

/** What a model's archive may hold, applied to one archive entry by entry. */
final class ArchiveRules {
  private static final int LONGEST_NAME = 255;
  private static final int LONGEST_PATH = 1024;
  private static final int DEEPEST = 32;

  private final long byteLimit;
  private final int entryLimit;
  private final Set<String> files = new HashSet<>();
  private final Set<String> folders = new HashSet<>();
  private final List<String> models = new ArrayList<>();
  private int entries;
  private long bytes;

  ArchiveRules(long byteLimit, int entryLimit) {
    this.byteLimit = byteLimit;
    this.entryLimit = entryLimit;
  }

  /** Refuses the entry, or returns the relative path to unpack it to, if it is to be unpacked. */
  Optional<String> admit(Entry entry) {
    if (++entries > entryLimit) {
      throw Refusal.tooLarge(
          "The archive has more than %d entries. Pack only the model and its tokenizer."
              .formatted(entryLimit));
    }
    admitBytes(entry.size());
    List<String> parts = parts(entry.name());
    if (entry.kind() == Kind.SPECIAL) {
      throw Refusal.invalid(
          "%s in the archive is a link or a special file. Pack the file itself."
              .formatted(quote(entry.name())));
    }
    if (entry.kind() == Kind.FOLDER || isDebris(entry.name())) {
      return Optional.empty();
    }
    String path = String.join("/", parts);
    boolean clash = parts.isEmpty() || folders.contains(path) || !files.add(path);
    for (int depth = 1; depth < parts.size(); depth++) {
      String folder = String.join("/", parts.subList(0, depth));
      folders.add(folder);
      clash |= files.contains(folder);
    }
    if (clash) {
      throw Refusal.invalid("The archive holds %s more than once.".formatted(quote(path)));
    }
    if (ModelArchive.isOnnx(path)) {
      models.add(path);
    }
    return Optional.of(path);
  }

  private void admitBytes(long size) {
    if (size < 0 || size > byteLimit - bytes) {
      throw Refusal.tooLarge(
          "The model is larger than %d MB unpacked.".formatted(byteLimit / Limits.MB));
    }
    bytes += size;
  }

  void requireOneModel() {
    if (models.isEmpty()) {
      throw Refusal.invalid(
          "There is no .onnx file in the submission, outside hidden folders. Export the model to ONNX.");
    }
    if (models.size() > 1) {
      throw Refusal.invalid(
          "There are %d models in the submission, among them %s and %s. Keep only the one to be scored."
              .formatted(models.size(), quote(models.get(0)), quote(models.get(1))));
    }
  }

  /** Neither macOS's {@code ._model.onnx} nor a notebook's hidden checkpoint is a model. */
  static boolean isDebris(String name) {
    return Debris.includes(name.replace('\\', '/'));
  }

  private static List<String> parts(String name) {
    List<String> parts =
        Arrays.stream(name.split("[/\\\\]"))
            .filter(part -> !part.isEmpty() && !part.equals("."))
            .toList();
    if (name.matches("(?s)([/\\\\]|[A-Za-z]:|.*\\x00).*")
        || parts.contains("..")
        || parts.size() > DEEPEST
        || name.getBytes(UTF_8).length > LONGEST_PATH
        || parts.stream().anyMatch(part -> part.getBytes(UTF_8).length > LONGEST_NAME)) {
      throw Refusal.invalid(
          "The archive has an unsafe path, %s. Pack it from inside the model's folder."
              .formatted(quote(name)));
    }
    return parts;
  }

  private static String quote(String name) {
    return "'" + StringUtils.abbreviate(name.replaceAll("\\p{Cntrl}", "?"), 100) + "'";
  }
}
