package org.holdout.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.holdout.protocol.Difference;
import org.holdout.protocol.Json;
import org.holdout.scoring.Metric;
import org.holdout.scoring.PairedRuns;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "compare", description = "Say offline whether two prediction files really differ.")
final class CompareCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private OfflineGold gold = new OfflineGold();

  @Parameters(index = "1", paramLabel = "A", description = "One prediction file.")
  private Path first;

  @Parameters(index = "2", paramLabel = "B", description = "The other.")
  private Path second;

  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      description = "One of labels. Default: macro_f1.")
  private Metric metric = Metric.MACRO_F1;

  @Option(names = "--json", description = "Print the figures as JSON, at full precision.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    OfflineGold.Read read = gold.read(first, second);
    if (!metric.isOfLabels(read.classes())) {
      throw new ParameterException(
          spec.commandLine(),
          "Runs are compared by a metric of labels, and by chosen_f1 only with a --track that has it.");
    }
    var runs =
        new PairedRuns(
            read.classes(),
            read.gold(),
            read.runs().getFirst().labels(),
            read.runs().getLast().labels(),
            _ -> true);
    Difference found = Difference.of(runs, metric);
    spec.commandLine()
        .getOut()
        .println(
            json
                ? Json.write(found)
                : found.verdict("A", "B") + "\n" + String.join("\n", found.grounds()));
    return 0;
  }
}
