package org.holdout.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.holdout.protocol.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The command line. Results go to standard output, and all else to standard error. */
@Command(
    name = "holdout",
    description = "A self-hosted leaderboard for text-classification benchmarks and shared tasks.",
    footer = {
      "",
      "Commands that talk to a server read HOLDOUT_SERVER and HOLDOUT_TOKEN. With neither set, they use the"
          + " address and the administrator's token in the default data folder.",
      "Exit status: 0 done, 1 refused, 2 wrong usage."
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          ServeCommand.class,
          WarmUpCommand.class,
          BackupCommands.Backup.class,
          BackupCommands.Restore.class,
          BenchmarkCommand.class,
          TaskCommand.class,
          ManageCommand.class,
          UserCommand.class,
          JoinCommand.class,
          DownloadCommand.class,
          SubmitCommand.class,
          RunCommands.Cancel.class,
          RunCommands.Choose.class,
          RunCommands.Withdraw.class,
          LeaderboardCommand.class,
          ScoreCommand.class,
          CompareCommand.class,
          PredictCommand.class,
          WorkerCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    int status = run(args);
    stopHttpClients();
    System.exit(status);
  }

  /** Runs one command, and returns its exit status. */
  public static int run(String[] args) {
    // Or picocli searches every jar for Groovy, and loads JDBC for converters that nobody uses.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.sql\\..*");
    var holdout = new CommandLine(new Main());
    commandsFor(args).forEach(holdout::addSubcommand);
    return holdout
        .setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setCaseInsensitiveEnumValuesAllowed(true)
        // A path or a name may begin with @.
        .setExpandAtFiles(false)
        .registerConverter(TrackName.class, TrackName::parse)
        .setExecutionExceptionHandler(Main::explain)
        .execute(args);
  }

  /** Picocli inspects each command that it is given, which takes longer than most of them run. */
  private static List<Class<?>> commandsFor(String[] args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(command);
      }
    }
    return COMMANDS;
  }

  /** An exiting JVM waits 300 ms for threads in native code, where an idle client's thread sits. */
  private static void stopHttpClients() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("HttpClient-")) {
        thread.interrupt();
      }
    }
  }

  private static int explain(Exception error, CommandLine command, ParseResult parsed)
      throws Exception {
    String cause =
        switch (error instanceof UncheckedIOException unchecked ? unchecked.getCause() : error) {
          case Refusal refusal -> refusal.problem().text();
          case NoSuchFileException missing -> "There is no file " + missing.getFile();
          case AccessDeniedException denied -> "No permission for " + denied.getFile();
          case FileAlreadyExistsException taken ->
              taken.getFile() + " exists, and is not a folder.";
          case JsonParseException _ ->
              "The answer was not that of a Holdout server. Is HOLDOUT_SERVER right?";
          case IOException other -> String.valueOf(other.getMessage());
          case null, default -> throw error;
        };
    command.getErr().println(cause);
    return 1;
  }
}
