package org.holdout.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.holdout.protocol.ApiClient;
import org.holdout.protocol.Benchmark;
import org.holdout.protocol.Cited;
import org.holdout.protocol.Limits;
import org.holdout.protocol.PublishedFiles;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "benchmark", description = "Host benchmarks from the catalog.")
final class BenchmarkCommand {

  @Spec CommandSpec spec;

  @Command(name = "list", description = "List the catalog.")
  void list() throws IOException {
    var table = new TextTable().row("Name", "Hosted", "Summary");
    for (Benchmark benchmark :
        Remote.connect().get("/catalog", Benchmark.Listing.class).benchmarks()) {
      table.row(benchmark.name(), benchmark.hosted() ? "yes" : "no", benchmark.summary());
    }
    spec.commandLine().getOut().println(table);
  }

  @Command(name = "show", description = "Print a benchmark's files and its published results.")
  void show(@Parameters(paramLabel = "NAME") String name) throws IOException {
    Benchmark benchmark = Remote.connect().get(Remote.route("catalog", name), Benchmark.class);
    var files = new TextTable().row("File", "From");
    benchmark.files().forEach(file -> files.row(file.name(), file.url() == null ? "" : file.url()));
    var results =
        new TextTable().row("Track", "System", "Split", "Figures", "Source", "Not comparable");
    for (Benchmark.Track track : benchmark.tracks()) {
      for (Cited cited : track.results()) {
        results.row(
            track.slug(),
            cited.system(),
            cited.split(),
            String.join(
                ", ",
                cited.figures().stream()
                    .map(figure -> figure.title() + " " + figure.printed())
                    .toList()),
            cited.source(),
            cited.notComparable() == null ? "" : cited.notComparable());
      }
    }
    spec.commandLine()
        .getOut()
        .printf(
            "%s: %s%nLicence: %s%n%s%n%s%n%n%s%n",
            benchmark.title(),
            benchmark.summary(),
            benchmark.about().licence(),
            benchmark.obtain(),
            files,
            results);
  }

  @Command(
      name = "add",
      description = "Download a benchmark's files and host it. Administrators only.")
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--from",
              paramLabel = "DIR",
              description =
                  "Download nothing: search this folder and its subfolders for the files.")
          @Nullable Path from)
      throws IOException {
    ApiClient api = Remote.connect();
    String route = Remote.route("catalog", name);
    Benchmark benchmark = api.get(route, Benchmark.class);
    if (benchmark.hosted()) {
      throw Refusal.conflict("%s is hosted already.".formatted(name));
    }
    Path scratch = Files.createTempDirectory("holdout-benchmark");
    try (var bar = new ProgressBar(spec.commandLine().getErr())) {
      if (from == null) {
        new PublishedFiles(
                benchmark, Limits.fromEnvironment(), done -> bar.draw(done.percent(), done.file()))
            .download((file, download) ->
                download.accept(
                    Files.createTempDirectory(scratch, null).resolve(Path.of(file).getFileName())));
      }
      var form = new UploadForm();
      List<Path> found = filesUnder(from == null ? scratch : from);
      for (Benchmark.File file : benchmark.files()) {
        for (Path path :
            found.stream().filter(each -> each.endsWith(file.name())).limit(1).toList()) {
          form.file(file.name(), path);
        }
      }
      bar.end();
      TaskCommand.report(spec, api, form.post(api, route));
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  /** Those nearest to the top come first. */
  private static List<Path> filesUnder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw Refusal.notFound("There is no folder " + folder);
    }
    try (Stream<Path> files = Files.walk(folder.toRealPath())) {
      return files
          .filter(Files::isRegularFile)
          .sorted(
              Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()))
          .toList();
    }
  }
}
