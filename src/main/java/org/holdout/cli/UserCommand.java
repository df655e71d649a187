package org.holdout.cli;

import java.io.IOException;
import java.util.Map;
import org.holdout.protocol.AccountView;
import org.holdout.protocol.ApiClient;
import org.holdout.protocol.Json;
import org.holdout.protocol.NewAccount;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "user", description = "Manage accounts. Administrators only.")
final class UserCommand {
  @Spec CommandSpec spec;

  @Command(name = "add", description = "Create an account, and print its API token.")
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--organizer", description = "Let it create tasks.") boolean organizer)
      throws IOException {
    ApiClient api = Remote.connect();
    NewAccount account =
        Json.read(
            api.send(api.post("/accounts", new NewAccount.Request(name, organizer))),
            NewAccount.class);
    spec.commandLine()
        .getErr()
        .printf(
            "Added the %s %s, who can choose a password within a week at%n  %s%s%nThe API token is shown only now:%n",
            Json.word(account.role()), account.name(), api.server(), account.passwordLink());
    spec.commandLine().getOut().println(account.token());
  }

  @Command(
      name = "password-link",
      description = "Print a one-time link at which an account's owner chooses a new password.")
  void passwordLink(@Parameters(paramLabel = "NAME") String name) throws IOException {
    ApiClient api = Remote.connect();
    AccountView.Link link =
        Json.read(
            api.send(api.post(Remote.route("accounts", name, "password-link"), Map.of())),
            AccountView.Link.class);
    spec.commandLine().getErr().printf("Give this to %s. It works once, within a week:%n", name);
    spec.commandLine().getOut().println(api.server() + link.passwordLink());
  }
}
