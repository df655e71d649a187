package org.holdout.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.holdout.protocol.Mirror;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @TempDir Path folder;

  @BeforeAll
  static void install() throws IOException {
    ModelCommands.install();
  }

  @Test
  void aFolderOrAPipeIsNoTable() throws Exception {
    String gold = Files.writeString(folder.resolve("gold.csv"), "id,label\na,x\nb,y\n").toString();

    assertThat(refusal("score", folder.toString(), gold)).contains("a folder or a pipe");
    assertThat(refusal("score", gold, "/dev/stdin")).contains("'stdin'", "a folder or a pipe");
  }

  @Test
  void aFileIsNoFolderToSaveIn() throws Exception {
    Path file = Files.createFile(folder.resolve("notes"));

    assertThat(refusal("task", "export", "demo", "--to", file + "/task.zip"))
        .contains(file + " exists, and is not a folder.");
  }

  private String refusal(String... arguments) throws Exception {
    try (var server = new Mirror()) {
      ProcessBuilder command = ModelCommands.command(folder, arguments);
      command.environment().put("HOLDOUT_SERVER", server.address());
      Process process = command.start();
      process.getOutputStream().close();
      String said = new String(process.getErrorStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(said).isOne();
      return said;
    }
  }
}
