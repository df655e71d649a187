package org.holdout.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.holdout.formats.ReadPredictions;
import org.holdout.protocol.Json;
import org.holdout.scoring.Scores;
import org.holdout.scoring.Tally;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "score",
    description = "Score a prediction file offline, with the server's own reader and metrics.")
final class ScoreCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private OfflineGold gold = new OfflineGold();

  @Parameters(index = "1", paramLabel = "PREDICTIONS", description = "The file to score.")
  private Path predictionFile;

  @Option(names = "--json", description = "Print the scores as JSON, at full precision.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    OfflineGold.Read read = gold.read(predictionFile);
    ReadPredictions predictions = read.runs().getFirst();
    Scores scores =
        Scores.of(
            Tally.of(
                read.classes(),
                read.gold(),
                predictions.labels(),
                predictions.probabilities(),
                _ -> true));
    spec.commandLine().getErr().println(ScoresText.of(predictions.receipt()));
    spec.commandLine()
        .getOut()
        .println(json ? Json.write(scores) : ScoresText.of(scores, Scores.DECIMALS));
    return 0;
  }
}
