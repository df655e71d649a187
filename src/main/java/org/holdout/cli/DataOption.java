package org.holdout.cli;

import java.nio.file.Path;
import org.holdout.protocol.DataFolder;
import picocli.CommandLine.Option;

/** The data folder of a command that works on the server itself. */
final class DataOption {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where everything is kept. Default: ${DEFAULT-VALUE}")
  private Path data = DataFolder.standard().root();

  DataFolder folder() {
    return new DataFolder(data.toAbsolutePath().normalize());
  }
}
