package org.holdout.inference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * In the archives here, a file's name says what it is: a link, of so many megabytes, or neither.
 */
class ModelArchiveTest {
  private static final Limits LIMITS = new Limits(1, 1, 1, 1, 2 * Limits.MB, 10, 1, 1, 0);

  enum Format {
    ZIP,
    TAR_GZ
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void toleratesAnEnclosingFolderAndMacDebris(Format format) throws IOException {
    Path file =
        archive(
            format,
            "./my model/",
            "./my model/._model.onnx",
            "__MACOSX/x.onnx",
            "./my model/.ipynb_checkpoints/model-checkpoint.onnx",
            "./my model/model.onnx",
            "my model/a+b%20.json");

    assertThat(ModelArchive.isModel(file, "upload")).isTrue();
    ModelArchive.check(file, "upload", LIMITS);
    assertThat(unpack(file)).containsExactly("my model/a+b%20.json", "my model/model.onnx");
    assertThat(folder.resolve("out/my model/model.onnx")).hasContent("content");
  }

  @ParameterizedTest
  @EnumSource
  void refusesWhatCanBeSeenWithoutRunning(Format format) throws IOException {
    assertRefused(archive(format, "model.onnx", "../escape"), "unsafe path");
    assertRefused(archive(format, "model.onnx", "a\\..\\..\\escape"), "unsafe path");
    assertRefused(archive(format, "model.onnx", folder + "/escape"), "unsafe path");
    assertRefused(archive(format, "model.onnx", "x".repeat(300)), "unsafe path");
    assertRefused(archive(format, "a/".repeat(40) + "model.onnx"), "unsafe path");
    assertRefused(archive(format, "model.onnx", "link"), "is a link");
    assertRefused(archive(format, "model.onnx", "./model.onnx"), "more than once");
    assertRefused(archive(format, "model.onnx", "model.onnx/x"), "more than once");
    assertRefused(archive(format, "a.onnx", "b/c.ONNX"), "2 models");
    assertRefused(archive(format, "model.safetensors"), "no .onnx file");
    assertRefused(archive(format, "model.onnx", "1 MB", "b/1 MB"), "larger than 2 MB");
    assertRefused(archive(format, numbered(11)), "more than 10 entries");
    assertThat(folder.resolve("escape")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource
  void predictionFilesAndDamagedArchivesAreNoModels(Format format) throws IOException {
    assertThat(ModelArchive.isModel(archive(format, "run.csv", "._x.onnx"), "run.zip")).isFalse();
    assertThat(ModelArchive.isModel(archive(format, "xl/workbook.xml"), "run.xlsx")).isFalse();

    Path file = archive(format, "model.onnx");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    assertThat(ModelArchive.isModel(file, "upload")).isFalse();
    assertRefused(file, "damaged");
  }

  @Test
  void plainAndGzippedTextIsNoModel() throws IOException {
    Path file = folder.resolve("upload");
    for (String text : List.of("", "1", "id,label\n", "PK,label\n", "0\n".repeat(5000))) {
      assertThat(ModelArchive.isModel(Files.writeString(file, text), "run.csv")).isFalse();
      try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
        out.write(text.getBytes(ISO_8859_1));
      }
      assertThat(ModelArchive.isModel(file, "run.csv.gz")).isFalse();
    }
  }

  @Test
  void doesNotUnpackABombToLookBehindIt() throws IOException {
    assertThat(ModelArchive.isModel(archive(Format.TAR_GZ, "3 MB", "model.onnx"), "a")).isTrue();
    assertThat(ModelArchive.isModel(archive(Format.TAR_GZ, "80 MB", "model.onnx"), "a")).isFalse();
  }

  @Test
  void doesNotHoldAnEndlessNameOrDirectoryInMemory() throws IOException {
    assertRefused(archive(Format.TAR_GZ, "long name of 1 MB", "model.onnx"), "cannot be read");
    String[] names =
        Stream.of(numbered(100)).map(name -> name + "x".repeat(60_000)).toArray(String[]::new);
    assertRefused(archive(Format.ZIP, names), "cannot be read");
  }

  @Test
  void holdsAZipToTheSizeAndChecksumThatItClaims() throws IOException {
    for (int field : new int[] {16, 24}) {
      Path file = archive(Format.ZIP, "model.onnx");
      byte[] bytes = Files.readAllBytes(file);
      int directory = new String(bytes, ISO_8859_1).indexOf("PK\1\2");
      Files.write(
          file,
          ByteBuffer.wrap(bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .putInt(directory + field, 2)
              .array());

      assertThatThrownBy(() -> unpack(file)).isInstanceOf(Refusal.class);
    }
  }

  @Test
  void holdsATarGzToItsChecksum() throws IOException {
    Path file = archive(Format.TAR_GZ, "model.onnx");
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 8]++;

    assertRefused(Files.write(file, bytes), "damaged");
  }

  @Test
  void aBareModelIsKnownByItsNameOrItsFirstBytes() throws IOException {
    Path model = TinyModels.keywordModel(folder, List.of("a", "b"), Map.of()).resolve("model.onnx");
    Path empty = Files.createFile(folder.resolve("empty"));

    assertThat(ModelArchive.isModel(model, "upload.bin")).isTrue();
    assertThat(unpack(model)).containsExactly("model.onnx");
    assertThat(ModelArchive.isModel(empty, "Model.ONNX")).isTrue();
    assertThatThrownBy(() -> ModelArchive.check(empty, "m.onnx", LIMITS))
        .hasMessageContaining("m.onnx is empty");
    assertRefused(Files.write(empty, new byte[3 << 20]), "larger than 2 MB");
  }

  @Test
  void packsLinkedFilesButNotHiddenOnesOrItself() throws IOException {
    Path snapshot = Files.createDirectories(folder.resolve(".cache/snapshot/.git")).getParent();
    Files.writeString(snapshot.resolve(".git/HEAD"), "main");
    Files.createSymbolicLink(
        snapshot.resolve("model.onnx"), Files.writeString(folder.resolve("blob"), "weights"));
    Path zip = Files.createFile(snapshot.resolve("model.zip"));

    ModelArchive.pack(snapshot, zip);

    assertThat(unpack(zip)).containsExactly("model.onnx");
    assertThat(folder.resolve("out/model.onnx")).hasContent("weights");
  }

  private void assertRefused(Path file, String cause) {
    assertThatThrownBy(() -> ModelArchive.check(file, "upload", LIMITS))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
    assertThatThrownBy(() -> unpack(file)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
  }

  private List<String> unpack(Path file) throws IOException {
    Path out = folder.resolve("out");
    ModelArchive.unpack(file, out, LIMITS.modelBytes(), LIMITS.archiveEntries());
    try (Stream<Path> files = Files.walk(out)) {
      return files
          .filter(Files::isRegularFile)
          .map(each -> out.relativize(each).toString())
          .sorted()
          .toList();
    }
  }

  private static String[] numbered(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
  }

  private Path archive(Format format, String... names) throws IOException {
    Path file = folder.resolve("upload");
    if (format == Format.ZIP) {
      try (var zip = new ZipArchiveOutputStream(file)) {
        for (String name : names) {
          var entry = new ZipArchiveEntry(name);
          entry.setUnixMode(name.equals("link") ? 0120777 : 0644);
          zip.putArchiveEntry(entry);
          zip.write(content(name));
          zip.closeArchiveEntry();
        }
      }
      return file;
    }
    try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      for (String name : names) {
        var entry =
            switch (name) {
              case "link" -> new TarArchiveEntry(name, TarArchiveEntry.LF_SYMLINK);
              case "long name of 1 MB" ->
                  new TarArchiveEntry(name, TarArchiveEntry.LF_GNUTYPE_LONGNAME);
              default -> new TarArchiveEntry(name, true);
            };
        entry.setSize(content(name).length);
        tar.putArchiveEntry(entry);
        tar.write(content(name));
        tar.closeArchiveEntry();
      }
    }
    return file;
  }

  private static byte[] content(String name) {
    if (name.endsWith(" MB")) {
      return new byte[Integer.parseInt(name.replaceAll("\\D", "")) << 20];
    }
    return (name.endsWith("/") || name.equals("link") ? "" : "content").getBytes(ISO_8859_1);
  }
}
