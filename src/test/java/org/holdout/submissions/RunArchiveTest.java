package org.holdout.submissions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunArchiveTest {
  @ParameterizedTest
  @CsvSource({
    "Team_Tamil_run1.tsv, tamil",
    "tamil-and-hi-en/TEAM_HI_EN_Run1.json, hi-en",
    "Tamil/predictions.tsv, tamil",
    "tamil_nlp/team-task-2-b.csv, task-2-b",
    "task2.csv, task-2",
    "tamilian.csv, ''",
    "tamil_hi-en.csv, tamil hi-en"
  })
  void aTrackIsNamedByAWordInTheFilesNameOrElseItsFolders(String path, String tracks) {
    assertThat(
            String.join(
                " ",
                RunArchive.tracksNamedIn(path, List.of("tamil", "hi-en", "task-2", "task-2-b"))))
        .isEqualTo(tracks);
  }
}
