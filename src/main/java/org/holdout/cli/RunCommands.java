package org.holdout.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.holdout.protocol.Json;
import org.holdout.protocol.SubmissionView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The commands that act on one submission. Each is named as its route is. */
abstract class RunCommands implements Callable<Integer> {
  @Command(name = "cancel", description = "Cancel a model's run while it waits or runs.")
  static final class Cancel extends RunCommands {}

  @Command(name = "choose", description = "Make a run the one that counts, where teams choose.")
  static final class Choose extends RunCommands {}

  @Command(
      name = "withdraw",
      description = "Take a run off the board. Its quota is not given back.")
  static final class Withdraw extends RunCommands {}

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "SUBMISSION", description = "Its number.")
  long id;

  @Override
  public Integer call() throws IOException {
    var run =
        Json.read(
            new UploadForm().post(Remote.connect(), "/submissions/" + id + "/" + spec.name()),
            SubmissionView.class);
    spec.commandLine()
        .getOut()
        .println(
            run.status() == SubmissionView.Status.CANCELLED
                ? "Submission %d was cancelled. %s"
                    .formatted(
                        id,
                        run.usesQuota()
                            ? "It counts as one of your runs."
                            : "It used none of your runs.")
                : run.verdict());
    return 0;
  }
}
