package org.holdout.storage;

import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import org.eclipse.microprofile.config.Config;
import org.holdout.files.Store;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Variables;

/** What the application gets from the process around it. */
@ApplicationScoped
@DataSourceDefinition(
    name = Resources.DATA_SOURCE,
    className = "org.postgresql.ds.PGSimpleDataSource",
    url = "${MPCONFIG=holdout.db.url}",
    user = "${MPCONFIG=holdout.db.user}",
    password = "${MPCONFIG=holdout.db.password}",
    minPoolSize = 4,
    maxPoolSize = 20,
    properties = {
      // A failed statement's details can quote gold labels.
      "logServerErrorDetail=false",
      // A gold fix inserts a row for every run.
      "reWriteBatchedInserts=true",
      // So that the connections of a database that has restarted are replaced.
      "fish.payara.is-connection-validation-required=true",
      "fish.payara.connection-validation-method=custom-validation",
      "fish.payara.validation-classname=org.glassfish.api.jdbc.validation.JDBC40ConnectionValidation",
      "fish.payara.validate-atmost-once-period-in-seconds=1"
    })
public class Resources {
  public static final String DATA_SOURCE = "java:app/jdbc/holdout";

  @Produces
  @Singleton
  DataFolder dataFolder(Config config) {
    return new DataFolder(Path.of(config.getValue(DataFolder.PROPERTY, String.class)));
  }

  @Produces
  @Singleton
  Variables variables(Config config) {
    // Raw, since a password may hold what looks like an expression.
    return new Variables(name -> config.getConfigValue(name).getRawValue());
  }

  @Produces
  @Singleton
  Limits limits(Variables variables) {
    return Limits.read(variables);
  }

  @Produces
  @Singleton
  Store store(DataFolder data, Variables variables) {
    return Store.of(data, variables);
  }

  @Produces
  @Singleton
  Clock clock(Config config) {
    Clock source =
        config
            .getOptionalValue("holdout.clock.shift.file", String.class)
            .map(file -> new ShiftedClock(Path.of(file)).withZone(ZoneOffset.UTC))
            .orElse(Clock.systemUTC());
    // PostgreSQL keeps microseconds, so an instant reads back as it was written.
    return Clock.tick(source, Duration.ofNanos(1_000));
  }
}
