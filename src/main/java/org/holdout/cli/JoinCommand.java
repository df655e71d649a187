package org.holdout.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.holdout.protocol.ApiClient;
import org.holdout.protocol.Json;
import org.holdout.protocol.Membership;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "join",
    description = "Enter a task: as a team of your own, or by another's invitation.")
final class JoinCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "TASK")
  String task;

  @Option(names = "--accept-terms", description = "Accept the terms on the task's page.")
  boolean acceptTerms;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Of the team. Default: your account's.")
  @Nullable String name;

  @Option(names = "--affiliation", paramLabel = "TEXT", description = "Of the team.")
  @Nullable String affiliation;

  @Option(
      names = "--invitation",
      paramLabel = "LINK",
      description = "Join the team that sent you this.")
  @Nullable String invitation;

  @Override
  public Integer call() throws IOException {
    ApiClient api = Remote.connect();
    String answer =
        api.send(
            api.post(
                Remote.route("tasks", task, "join"),
                new Membership.Request(acceptTerms, name, affiliation, invitation)));
    Membership team = Json.read(answer, Membership.class);
    spec.commandLine().getOut().printf("You are in %s as the team %s.%n", task, team.team());
    spec.commandLine()
        .getErr()
        .printf(
            "%sOthers join it at %s%s%n",
            team.state() == Membership.State.PENDING
                ? "It waits for the organizers' approval. "
                : "",
            api.server(),
            team.invitation());
    return 0;
  }
}
