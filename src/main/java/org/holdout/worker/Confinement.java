package org.holdout.worker;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.holdout.inference.Device;

/**
 * The first program of a confined child. Landlock and seccomp bind one thread and what descends
 * from it, and a running JVM has many. So this JVM restricts its main thread and then replaces
 * itself, under the same process id, with the JVM that runs the model.
 */
final class Confinement {
  private static final int PR_SET_PDEATHSIG = 1;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int SIGKILL = 9;
  private static final int NICENESS = 15;
  private static final int RLIMIT_CORE = 4;
  private static final int CAPABILITY_VERSION_3 = 0x20080522;

  private Confinement() {}

  /** Takes the device, the paths to be readable as a path list, and then the command. */
  public static void main(String[] args) {
    try {
      confine(
          Device.valueOf(args[0]),
          Arrays.stream(args[1].split(File.pathSeparator)).map(Path::of).toList());
      execute(List.of(args).subList(2, args.length));
    } catch (IOException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void confine(Device device, List<Path> readable) throws IOException {
    if (!"Linux".equals(System.getProperty("os.name"))
        || !Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"))) {
      throw new IOException("Confinement needs Linux on x86-64 or aarch64.");
    }
    // If the machine runs out of memory, the kernel is to kill the model and not the database.
    Files.writeString(Path.of("/proc/self/oom_score_adj"), "1000");
    // Leaves the terminal, whose Ctrl-C is for the worker to handle.
    Kernel.call(SystemCall.SETSID);
    giveWay();
    Kernel.call(SystemCall.PRLIMIT64, 0, RLIMIT_CORE, Kernel.words(0, 0));
    Kernel.call(SystemCall.PRCTL, PR_SET_NO_NEW_PRIVS, 1);
    FileAccess.restrictTo(readable, device);
    // Root gives up its capabilities, and without new privileges cannot regain them.
    Kernel.call(SystemCall.CAPSET, Kernel.words(CAPABILITY_VERSION_3), Kernel.words(0, 0, 0));
    Kernel.call(SystemCall.PRCTL, PR_SET_PDEATHSIG, SIGKILL);
    SystemCallFilter.install(device);
  }

  /** Uploads on the same machine are scored first, and the model takes what they leave. */
  private static void giveWay() {
    try {
      Kernel.call(SystemCall.SETPRIORITY, 0, 0, NICENESS);
      // Where the scheduler shares time between sessions, a thread's own niceness counts for
      // nothing.
      Files.writeString(Path.of("/proc/self/autogroup"), Integer.toString(NICENESS));
    } catch (IOException nicerAlreadyOrNoSuchGroups) {
      // The model runs all the same.
    }
  }

  private static void execute(List<String> command) throws IOException {
    Stream<String> environment =
        System.getenv().entrySet().stream().map(each -> each.getKey() + "=" + each.getValue());
    Kernel.call(
        SystemCall.EXECVE,
        Kernel.string(command.getFirst()),
        nullTerminated(command.stream()),
        nullTerminated(environment));
  }

  private static long nullTerminated(Stream<String> strings) {
    long[] addresses = strings.mapToLong(Kernel::string).toArray();
    return Kernel.words(Arrays.copyOf(addresses, addresses.length + 1));
  }
}
