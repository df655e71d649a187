package org.holdout.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Starts a model command in a JVM of its own, laid out as the WAR unpacks itself. */
final class ModelCommands {
  private static final Path HOME = Path.of("target/test-home").toAbsolutePath();

  private ModelCommands() {}

  static void install() throws IOException {
    if (Files.exists(HOME)) {
      PathUtils.deleteDirectory(HOME);
    }
    Path lib = Files.createDirectories(HOME.resolve("app/WEB-INF/lib"));
    Path worker = Files.createDirectories(HOME.resolve("worker"));
    Files.createSymbolicLink(
        lib.resolveSibling("classes"), Path.of("target/classes").toAbsolutePath());
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (jar.endsWith(".jar")) {
        Path folder = jar.matches(".*/(onnxruntime|djl|jna)/.*") ? worker : lib;
        Files.createSymbolicLink(folder.resolve(Path.of(jar).getFileName()), Path.of(jar));
      }
    }
  }

  /** As in production, the command's own JVM lacks ONNX Runtime and the tokenizer. */
  static ProcessBuilder command(Path scratch, String... arguments) {
    var command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Dholdout.home=" + HOME,
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                "%1$s/classes:%1$s/lib/*".formatted(HOME.resolve("app/WEB-INF")),
                Main.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
