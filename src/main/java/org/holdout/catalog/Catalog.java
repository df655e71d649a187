package org.holdout.catalog;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.Uncheck;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.holdout.accounts.Caller;
import org.holdout.accounts.FirstAdministrator;
import org.holdout.formats.CatalogEntries;
import org.holdout.formats.TaskSpec;
import org.holdout.protocol.Benchmark;
import org.holdout.protocol.ImportReport;
import org.holdout.storage.FileStore;
import org.holdout.storage.Uploads;
import org.holdout.tasks.BenchmarkAdded;
import org.holdout.tasks.TaskFiles;
import org.holdout.tasks.TaskImport;
import org.holdout.tasks.Tasks;

/** Describes the benchmarks that Holdout ships, and hosts one when it is given the files. */
@ApplicationScoped
public class Catalog {
  private final Map<String, TaskSpec> specs = new ConcurrentHashMap<>();

  @Inject Tasks tasks;
  @Inject TaskImport importer;
  @Inject FileStore store;
  @Inject Event<BenchmarkAdded> added;

  /** A new site gets its administrator and, so that there is something to try, the demo task. */
  void furnish(
      @Observes Startup event,
      FirstAdministrator first,
      @ConfigProperty(name = "holdout.demo", defaultValue = "true") boolean demo)
      throws IOException {
    FirstAdministrator.Prepared administrator = first.prepare();
    if (demo && administrator.firstStart()) {
      try (var none = new Uploads()) {
        add(administrator.caller(), CatalogEntries.DEMO, none);
      }
    }
  }

  public List<Benchmark> all() {
    return CatalogEntries.NAMES.stream().map(this::get).toList();
  }

  public Benchmark get(String name) {
    TaskSpec spec = spec(name);
    return new Benchmark(
        name,
        spec.title(),
        spec.summary(),
        spec.about(),
        spec.obtain(),
        spec.files().stream()
            .filter(file -> CatalogEntries.bundled(name, file.name()) == null)
            .toList(),
        spec.tracks().stream()
            .map(track ->
                new Benchmark.Track(track.slug(), track.title(), track.metric(), track.baselines()))
            .toList(),
        tasks.exists(name));
  }

  /** Hosts a benchmark, with the administrator as its organizer. */
  public ImportReport add(Caller administrator, String name, Uploads files) throws IOException {
    administrator.requireAdministrator();
    TaskSpec spec = spec(name);
    for (String file : spec.dataFiles()) {
      URL bundled = CatalogEntries.bundled(name, file);
      if (bundled != null) {
        try (InputStream content = bundled.openStream()) {
          files.add(store.receive(file, content));
        }
      }
    }
    ImportReport report = importer.create(administrator, new TaskFiles(spec, "", files));
    added.fire(new BenchmarkAdded(administrator, name));
    return report;
  }

  private TaskSpec spec(String name) {
    return specs.computeIfAbsent(name, _ -> Uncheck.get(() -> CatalogEntries.read(name)));
  }
}
