package org.holdout.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.holdout.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Run the database, the site and one worker.")
final class ServeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Mixin DataOption data = new DataOption();

  @Option(names = "--port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}")
  int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Default: ${DEFAULT-VALUE}")
  String host = "127.0.0.1";

  @Option(names = "--no-worker", description = "Leave models to workers that are started apart.")
  boolean noWorker;

  @Option(names = "--no-demo", description = "Do not add the demo task on the first start.")
  boolean noDemo;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (port < 1 || port > 65535) {
      throw new ParameterException(spec.commandLine(), "--port must be from 1 to 65535");
    }
    var settings = new Server.Settings(data.folder(), host, port, !noWorker, !noDemo);
    new Server(settings, spec.commandLine().getOut()).start();
    // Until a signal ends the JVM.
    Thread.currentThread().join();
    return 0;
  }
}
