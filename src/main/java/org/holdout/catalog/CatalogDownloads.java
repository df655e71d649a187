package org.holdout.catalog;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.holdout.accounts.Caller;
import org.holdout.protocol.ImportReport;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Problem;
import org.holdout.protocol.PublishedFiles;
import org.holdout.protocol.Refusal;
import org.holdout.storage.FileStore;
import org.holdout.storage.Uploads;
import org.jspecify.annotations.Nullable;

/**
 * Downloads and imports a benchmark while the administrator's page shows the progress. Only that
 * progress lives in memory: a restart leaves nothing half imported, and the download is started
 * again.
 */
@ApplicationScoped
public class CatalogDownloads {
  /** It has ended once there is a report or a problem. */
  public record State(
      PublishedFiles.Progress progress, @Nullable ImportReport report, @Nullable Problem problem) {
    public boolean running() {
      return report == null && problem == null;
    }
  }

  private static final Logger LOG = Logger.getLogger(CatalogDownloads.class.getName());
  private static final PublishedFiles.Progress START = new PublishedFiles.Progress("", 0);

  private final Map<String, State> states = new ConcurrentHashMap<>();

  @Resource ManagedExecutorService background;
  @Inject Catalog catalog;
  @Inject FileStore store;
  @Inject Limits limits;

  public void start(Caller administrator, String name) {
    administrator.requireAdministrator();
    var files =
        new PublishedFiles(
            catalog.get(name),
            limits,
            progress -> states.put(name, new State(progress, null, null)));
    synchronized (states) {
      if (!states.containsKey(name) || !states.get(name).running()) {
        states.put(name, new State(START, null, null));
        background.execute(() -> states.put(name, run(administrator, name, files)));
      }
    }
  }

  /** How the download stands. How it ended is told once. */
  public Optional<State> state(Caller administrator, String name) {
    administrator.requireAdministrator();
    State state = states.get(name);
    if (state != null && !state.running()) {
      states.remove(name, state);
    }
    return Optional.ofNullable(state);
  }

  private State run(Caller administrator, String name, PublishedFiles files) {
    try (var received = new Uploads()) {
      files.download((file, download) -> received.add(store.write(file, download)));
      return new State(START, catalog.add(administrator, name, received), null);
    } catch (Refusal refusal) {
      return new State(START, null, refusal.problem());
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      LOG.log(Level.SEVERE, "Adding " + name + " failed", e);
      return new State(START, null, Problem.SERVER_FAULT);
    }
  }
}
