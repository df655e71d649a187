package org.holdout.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationVersion;
import org.holdout.files.Store;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Variables;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** A PostgreSQL database, with the role that owns Holdout's tables in it. */
public record Database(String url, String user, String password) {
  /** By default the driver waits for ever on a host that has vanished, as in a failover. */
  private static final String GIVING_UP = "socketTimeout=300&tcpKeepAlive=true";

  /** The one that the settings name in place of the embedded one. */
  static Optional<Database> external(Variables variables) {
    variables.need("DB_URL", "DB_USER", "DB_PASSWORD");
    variables.need("DB_PASSWORD", "DB_URL");
    String url = variables.text("DB_URL");
    if (url.isEmpty()) {
      return Optional.empty();
    }
    // Not quoted, since it may hold a password by mistake.
    if (!url.matches("jdbc:postgresql://[^@]+")
        || url.contains("password=")
        || Driver.parseURL(url, null) == null) {
      throw Refusal.invalid(
          "HOLDOUT_DB_URL must be like jdbc:postgresql://HOST:5432/holdout, without a user or a password.");
    }
    if (variables.text("DB_PASSWORD").contains("${")) {
      throw Refusal.invalid(
          "HOLDOUT_DB_PASSWORD cannot hold '${', which Payara reads as the start of a name.");
    }
    return Optional.of(
        new Database(
            // First, so that the operator's own values win.
            url.replaceFirst("\\?|$", "?" + GIVING_UP + "&"),
            StringUtils.defaultIfEmpty(variables.text("DB_USER"), "holdout"),
            variables.text("DB_PASSWORD")));
  }

  static Refusal unusable(Exception cause) {
    Throwable telling =
        Objects.requireNonNullElse(
            ExceptionUtils.throwableOfType(cause, SQLException.class), cause);
    return Refusal.unavailable("The database cannot be used: " + telling.getMessage());
  }

  /** For work that may take any time, whatever limits the server sets by default. */
  Connection connect() throws SQLException {
    Connection connection = source().getConnection();
    new Tables(connection)
        .execute("set statement_timeout = 0; set idle_in_transaction_session_timeout = 0");
    return connection;
  }

  /**
   * Quotas are checked after waiting for a lock. Under a stricter isolation, that check would see
   * the rows from before the wait.
   */
  void requireFit() throws SQLException {
    try (Connection connection = connect()) {
      List<String> needs =
          new Tables(connection)
              .values(
                  """
                  select need from (values
                    (current_setting('server_version_num')::int >= 150000, 'PostgreSQL 15 or later'),
                    (current_setting('server_encoding') = 'UTF8', 'the encoding UTF8'),
                    (current_setting('default_transaction_isolation') = 'read committed', 'default_transaction_isolation = read committed'),
                    (current_setting('synchronous_commit') <> 'off', 'synchronous_commit = on')) needs (met, need)
                  where not met\
                  """);
      if (!needs.isEmpty()) {
        throw Refusal.unavailable(
            "The database cannot be used. Holdout needs %s."
                .formatted(String.join(", and ", needs)));
      }
    }
  }

  /** Brings the schema up to date. */
  public void migrate() {
    migrate(MigrationVersion.LATEST);
  }

  void migrate(MigrationVersion upTo) {
    flyway(upTo).migrate();
  }

  boolean canMigrateTo(MigrationVersion version) {
    return Stream.of(flyway(MigrationVersion.LATEST).info().all())
        .anyMatch(migration -> version.equals(migration.getVersion()));
  }

  private Flyway flyway(MigrationVersion upTo) {
    // An older build must not write to tables that a newer one has changed.
    return Flyway.configure(getClass().getClassLoader())
        .dataSource(source())
        .failOnMissingLocations(true)
        .target(upTo)
        .ignoreMigrationPatterns(new String[0])
        .load();
  }

  private PGSimpleDataSource source() {
    var source = new PGSimpleDataSource();
    source.setUrl(url);
    source.setUser(user);
    source.setPassword(password);
    source.setLogServerErrorDetail(false);
    // A migration or a restore may take any time.
    source.setSocketTimeout(0);
    return source;
  }

  /** Ties the store to this database, or refuses one that is not its own. */
  void claim(Store store, Path scratch) throws SQLException, IOException {
    try (Connection connection = connect();
        Statement sql = connection.createStatement()) {
      connection.setAutoCommit(false);
      ResultSet site = sql.executeQuery("select id, has_store from site for update");
      site.next();
      String id = site.getString(1);
      try {
        requireOwner(store, id);
      } catch (NoSuchFileException unclaimed) {
        if (site.getBoolean(2)) {
          throw Refusal.conflict(
              "This database's files are not in %s. All nodes of a site need the same S3 bucket, and a site that moves needs its files."
                  .formatted(store));
        }
        store.keep(Store.OWNER, Files.writeString(scratch.resolve(Store.OWNER), id));
      }
      sql.execute("update site set has_store = true");
      connection.commit();
    }
  }

  private static void requireOwner(Store store, String id) throws IOException {
    try (InputStream owner = store.open(Store.OWNER)) {
      if (!new String(owner.readAllBytes(), UTF_8).equals(id)) {
        throw Refusal.conflict(
            "The files in %s are those of another database. If that is gone for good, delete the file '%s' there. Files that this one does not know are then swept away."
                .formatted(store, Store.OWNER));
      }
    }
  }

  /** Without the password. */
  @Override
  public String toString() {
    return url;
  }
}
