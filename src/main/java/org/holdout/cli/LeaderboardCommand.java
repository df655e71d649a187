package org.holdout.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.holdout.formats.BoardTable;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Json;
import org.holdout.protocol.Leaderboard;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "leaderboard", description = "Print a track's leaderboard.")
final class LeaderboardCommand implements Callable<Integer> {
  enum Format {
    TABLE,
    JSON,
    CSV,
    MARKDOWN,
    LATEX
  }

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "TASK/TRACK")
  TrackName name;

  @Option(names = "--phase", paramLabel = "PHASE", description = "Default: the current one.")
  @Nullable String phase;

  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      description =
          "Order and rank by this one, such as macro_f1, or by a class, as in f1:Positive.")
  @Nullable String metric;

  @Option(names = "--every-run", description = "Also list the runs that do not count.")
  boolean everyRun;

  @Option(
      names = "--only",
      paramLabel = "ROWS",
      description = "teams, baselines, or models that were run here.")
  @Nullable String only;

  @Option(
      names = "--page",
      paramLabel = "N",
      description = "Only this hundred of the rows, from 1.")
  @Nullable String page;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), json, csv, markdown or latex.")
  Format format = Format.TABLE;

  @Override
  public Integer call() throws IOException {
    BoardQuery query =
        BoardQuery.of(name ->
            switch (name) {
              case "phase" -> phase;
              case "metric" -> metric;
              case "runs" -> everyRun ? "all" : null;
              case "only" -> only;
              case "page" -> page;
              default -> null;
            });
    Leaderboard board =
        Remote.connect().get(name.route("leaderboard", null) + query.encoded(), Leaderboard.class);
    if (board.summary().pending()) {
      spec.commandLine().getErr().println(BoardTable.PENDING);
    }
    PrintWriter out = spec.commandLine().getOut();
    switch (format) {
      case JSON -> out.println(Json.write(board));
      case CSV -> out.append(new BoardTable(board).as("csv")).flush();
      case MARKDOWN -> out.append(new BoardTable(board).as("md")).flush();
      case LATEX -> out.append(new BoardTable(board).as("tex")).flush();
      case TABLE -> {
        var table = new TextTable();
        new BoardTable(board).cells().forEach(table::row);
        out.println(table);
        board.notes().forEach(spec.commandLine().getErr()::println);
        board.apart().stream()
            .map(cited -> "Not ranked: %s. %s".formatted(cited.source(), cited.notComparable()))
            .distinct()
            .forEach(spec.commandLine().getErr()::println);
      }
    }
    return 0;
  }
}
