package org.holdout.storage;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.holdout.files.Unreachable;
import org.holdout.protocol.Problem;
import org.holdout.protocol.Refusal;

/** Tells a failure that will pass, or that an operator must mend, from a fault in Holdout. */
@ApplicationScoped
public class Outages {
  private static final Logger LOG = Logger.getLogger(Outages.class.getName());

  /**
   * PostgreSQL's states for a lost connection, a server that is stopping or starting, and no free
   * slot.
   */
  private static final String NO_DATABASE = "08...|57P0[123]|53300";

  private static final String KEPT = " Everything that was acknowledged is safe. Try again ";

  @Inject Meters meters;

  /** Logs and counts it, and says what its sender is told. */
  public Problem explain(Throwable failure) {
    Problem problem =
        ExceptionUtils.stream(failure)
            .map(Outages::outage)
            .flatMap(Optional::stream)
            .findFirst()
            .orElse(Problem.SERVER_FAULT);
    LOG.log(Level.SEVERE, "A request failed: " + problem.detail(), failure);
    meters.failed(problem.status());
    return problem;
  }

  private static Optional<Problem> outage(Throwable cause) {
    String state = cause instanceof SQLException sql ? Objects.toString(sql.getSQLState(), "") : "";
    if (state.equals("53100")
        || (cause instanceof IOException
            && Strings.CS.containsAny(cause.getMessage(), "No space left", "quota exceeded"))) {
      return Optional.of(
          new Problem(
              "Out of space",
              507,
              "The server's disk is full, so this was not stored."
                  + KEPT
                  + "once its operator has made room.",
              List.of()));
    }
    // Payara's pool drops the driver's exception, and passes on only its words.
    if (state.matches(NO_DATABASE)
        || (cause instanceof SQLException
            && Strings.CS.contains(cause.getMessage(), "Error in allocating a connection"))) {
      return unavailable("database");
    }
    return cause instanceof Unreachable ? unavailable("file store") : Optional.empty();
  }

  private static Optional<Problem> unavailable(String what) {
    return Optional.of(
        Refusal.unavailable("The server cannot reach its %s.%sin a moment.".formatted(what, KEPT))
            .problem());
  }
}
