package org.holdout.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.holdout.server.WarmUp;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "warm-up",
    description = "Make the cache with which this build's server starts sooner.")
final class WarmUpCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    // This command always runs as java -jar, so the WAR is its whole class path.
    Path war = Path.of(System.getProperty("java.class.path")).toAbsolutePath();
    Path cache = war.resolveSibling("serve.aot");
    WarmUp.record(war, cache);
    spec.commandLine()
        .getErr()
        .printf("Wrote %s. The launcher uses it, and java takes it as -XX:AOTCache.%n", cache);
    return 0;
  }
}
