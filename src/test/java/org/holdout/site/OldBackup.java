package org.holdout.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.holdout.protocol.Json;
import org.holdout.protocol.Leaderboard;

/**
 * A backup of format 1 and schema 4. Every later version must open it, so it is never made again.
 */
final class OldBackup {
  static final Path FILE =
      Path.of("src/test/resources/backups/format-1-schema-4.zip").toAbsolutePath();

  private OldBackup() {}

  static String demoRun() throws IOException {
    return Files.readString(Path.of("docs/examples/demo-predictions.csv"));
  }

  /**
   * It has the demo with a model and a file, and a task whose gold was fixed between two editions.
   */
  static void assertIsWhole(Client administrator) throws Exception {
    assertThat(rows(administrator, "demo/tracks/sentiment/leaderboard"))
        .containsExactly("reference tfidf 0.5214", "team entrant 0.4681");
    String example = "support-messages/tracks/main/leaderboard?edition=";
    assertThat(rows(administrator, example + 1)).containsExactly("team ತಂಡ & co 1.0000");
    assertThat(rows(administrator, example + 2)).containsExactly("team ತಂಡ & co 0.9441");
    assertThat(rows(administrator, example + "live")).isEqualTo(rows(administrator, example + 2));
    assertThat(DigestUtils.sha256Hex(administrator.bytes("/submissions/3/file")))
        .startsWith("1dcf03418d715c2d");
    assertThat(administrator.get("/tasks/support-messages/log").done())
        .contains("A label was wrong");
    assertThat(administrator.get("/tasks/demo/tracks/sentiment/data/test.csv").done())
        .hasLineCount(101);
  }

  private static List<String> rows(Client reader, String route) throws Exception {
    Leaderboard board = reader.get("/tasks/" + route).as(Leaderboard.class);
    return board.rows().stream()
        .filter(row -> !row.name().startsWith("user-"))
        .map(row ->
            "%s %s %s"
                .formatted(Json.word(row.kind()), row.name(), board.printed(row, board.order())))
        .toList();
  }
}
