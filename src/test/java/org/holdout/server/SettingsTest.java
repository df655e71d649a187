package org.holdout.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.holdout.files.Store;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Variables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;

class SettingsTest {
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "HOLDOUT_DB_URL", "jdbc:postgresql://db.example.org/holdout",
              "HOLDOUT_DB_PASSWORD", "a secret",
              "HOLDOUT_ADMIN_TOKEN", "a".repeat(32),
              "HOLDOUT_WORKER_TOKEN", "w".repeat(32),
              "HOLDOUT_S3_ENDPOINT", "https://s3.example.org",
              "HOLDOUT_S3_BUCKET", "holdout",
              "HOLDOUT_S3_ACCESS_KEY", "key",
              "HOLDOUT_S3_SECRET_KEY", "a secret"));

  private final Variables variables =
      new Variables(property -> environment.get(Variables.variable(property)));

  private void check() {
    assertThat(Database.external(variables)).isPresent();
    assertThat(Store.of(new DataFolder(Path.of("data")), variables))
        .hasToString("the bucket holdout");
    assertThat(SiteTokens.read(variables).worker()).isEqualTo("w".repeat(32));
    assertThat(Limits.read(variables).teamBytes()).isEqualTo(20L << 30);
  }

  @ParameterizedTest
  @CsvSource({
    "HOLDOUT_DB_URL, postgres://holdout:a secret@db.example.org/holdout",
    "HOLDOUT_DB_URL, jdbc:postgresql://db.example.org/holdout?password=a secret",
    "HOLDOUT_DB_URL, jdbc:postgresql://db.example.org:5432",
    "HOLDOUT_DB_PASSWORD, ''",
    "HOLDOUT_DB_PASSWORD, ${a secret}",
    "HOLDOUT_ADMIN_TOKEN, ''",
    "HOLDOUT_WORKER_TOKEN, a secret",
    "HOLDOUT_METRICS_TOKEN, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "HOLDOUT_S3_ENDPOINT, ''",
    "HOLDOUT_S3_ENDPOINT, https://s3.example.org/holdout",
    "HOLDOUT_S3_SECRET_KEY, ''",
    "HOLDOUT_LIMIT_TEAM_MB, 20GB"
  })
  void aWrongOrMissingSettingIsNamedAndNoSecretIsQuoted(String name, String value) {
    check();
    environment.put(name, value);

    assertThatThrownBy(this::check)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(name)
        .hasMessageNotContaining("a secret");
  }

  @ParameterizedTest
  @CsvSource({"'', 300", "?sslmode=require, 300", "?socketTimeout=20&sslmode=require, 20"})
  void aSilentDatabaseIsGivenUp(String options, int seconds) {
    environment.merge("HOLDOUT_DB_URL", options, String::concat);
    var driver = new PGSimpleDataSource();
    driver.setUrl(Database.external(variables).orElseThrow().url());
    assertThat(driver.getSocketTimeout()).isEqualTo(seconds);
    assertThat(driver.getSslMode()).isEqualTo(options.isEmpty() ? null : "require");
  }

  @Test
  void theReferenceListsEverySettingAndTheDeploymentsUseNoOther() throws Exception {
    assertThat(named(Path.of("docs/settings.md")))
        .containsExactlyInAnyOrderElementsOf(
            Variables.KNOWN.stream().map("HOLDOUT_"::concat).toList());
    for (File file : FileUtils.listFiles(new File("docker"), null, true)) {
      assertThat(Variables.unknown(named(file.toPath()))).as(file.toString()).isEmpty();
    }
    assertThat(Variables.unknown(Set.of("HOLDOUT_DB_URI", "HOLDOUT_DB_URL", "HOME")))
        .containsExactly("HOLDOUT_DB_URI");
  }

  private static Set<String> named(Path file) throws IOException {
    return Pattern.compile("HOLDOUT_[A-Z0-9_]+")
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group())
        .collect(Collectors.toSet());
  }
}
