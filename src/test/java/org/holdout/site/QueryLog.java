package org.holdout.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.holdout.protocol.DataFolder;
import org.junit.jupiter.api.function.Executable;

/** Reads a site's queries from PostgreSQL's own log. The statistics rest meanwhile. */
final class QueryLog implements AutoCloseable {
  /** What a server asks by itself, and its driver once on each connection. */
  private static final String UPKEEP =
      "(?s).*(scheduled_tasks|\\b(run|worker|throttle|mailed_key)\\b|task_revision|pg_catalog).*";

  private final Site site;

  QueryLog(Site site) throws Exception {
    this.site = site;
    Site.await(
        "no model runs", () -> site.sql("select 1 from run where ended_at is null").isEmpty());
    Site.await(
        "the statistics rest",
        () ->
            !site.sql(
                    "update scheduled_tasks set execution_time = '2200-01-01', version = version + 1 where task_name = 'statistics' and not picked returning 1")
                .isEmpty());
    logStatements("all");
  }

  List<String> during(Executable request) throws Exception {
    Path file = site.data.logs().resolve("postgres.log");
    long from = Files.size(file);
    Failable.run(request::execute);
    try (InputStream log = Files.newInputStream(file)) {
      log.skipNBytes(from);
      return Stream.of(new String(log.readAllBytes(), UTF_8).split("(?=\\b(LOG|DETAIL): )"))
          .filter(entry ->
              entry.matches("(?is)LOG: +execute [^:]*: +select.*") && !entry.matches(UPKEEP))
          .map(entry ->
              StringUtils.left(
                  entry.replaceFirst("(?s)^LOG:[^:]*: +", "").lines().findFirst().orElseThrow(),
                  70))
          .sorted()
          .toList();
    }
  }

  private void logStatements(String which) throws Exception {
    try (Connection connection =
        site.database("postgres", DataFolder.secret(site.data.databasePassword()))) {
      connection
          .createStatement()
          .execute("alter system set log_statement = '%s'".formatted(which));
      connection.createStatement().execute("select pg_reload_conf(), pg_sleep(0.2)");
    }
  }

  @Override
  public void close() {
    Failable.run(() -> {
      logStatements("none");
      site.execute(
          "update scheduled_tasks set execution_time = now() where task_name = 'statistics'");
    });
  }
}
