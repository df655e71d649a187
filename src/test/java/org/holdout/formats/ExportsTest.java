package org.holdout.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.holdout.formats.Fixtures.bytes;
import static org.holdout.formats.Fixtures.target;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.holdout.scoring.LabelSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that Holdout writes, and reading them back. */
class ExportsTest {
  private final Fixtures files;

  ExportsTest(@TempDir Path folder) {
    files = new Fixtures(folder);
  }

  @Test
  void formulasStayTextAndNumbersStayNumbers() {
    assertThat(
            CsvExport.of(
                List.of(
                    List.of("=1+1", "@a", "-1+1", "+x", "\ta", "\rb", "-1", "-0.5", "a=b", ""))))
        .isEqualTo("'=1+1,'@a,'-1+1,'+x,'\ta,\"'\rb\",-1,-0.5,a=b,\n");
  }

  @Test
  void anExportReadsBackAsGoldAndAsPredictions() throws IOException {
    String csv =
        CsvExport.of(
            List.of(
                List.of("id", "text", "label"),
                List.of("-b", "@you hi", "+ve"),
                List.of("=a", "- no", "-ve")));
    Target target =
        target(List.of("=a", "-b"), List.of("- no", "@you hi"), LabelSet.of("-ve", "+ve"));

    assertThat(files.predictions(csv, target).labels()).containsExactly(0, 1);
    assertThat(files.dataset(csv).ids()).containsExactly("-b", "=a");
    assertThat(files.dataset(csv).labels()).containsExactly("+ve", "-ve");
  }

  @Test
  void storedTextsComeBackExactly() throws IOException {
    var texts =
        new Texts(
            List.of("007", "#1", " a ", "=b", "c", "d"),
            List.of(
                "", " \r\n\n\r", "\"q\", \0", "\uFEFF=1", "\uD83D\uDC80", "x".repeat(20 << 20)));
    Path file = files.folder().resolve("texts.csv");

    texts.write(file);

    assertThat(Texts.read(file).equals(texts)).as("the same texts").isTrue();
    assertThat(Files.readString(file).substring(0, 13)).isEqualTo("id,text\n007,\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "text\na\n", "id,text\n1,\"cut", "id,text\n1\n"})
  void damagedStoredTextsAreNotRead(String content) {
    assertThatIOException().isThrownBy(() -> Texts.read(files.file(bytes(content))));
  }
}
