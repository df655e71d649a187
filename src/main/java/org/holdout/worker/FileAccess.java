package org.holdout.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.holdout.inference.Device;

/**
 * The child's Landlock rules. The JDK and the system's libraries are granted file by file, not as
 * {@code /usr} or {@code /etc}, since the data folder may lie under any of those.
 */
final class FileAccess {
  private static final long EXECUTE = 1;
  private static final long WRITE_FILE = 1 << 1;
  private static final long READ_FILE = 1 << 2;
  private static final long READ_FOLDER = 1 << 3;
  private static final long DEVICE_IOCTL = 1 << 15;
  private static final int ASK_VERSION = 1;
  private static final int PATH_BENEATH = 1;

  private static final Pattern LIBRARY =
      Pattern.compile("(?<=[\\s\\x00])/[!-~]+\\.so[.\\d]*(?=[\\s\\x00])");
  private static final List<String> SYSTEM =
      List.of(
          "/etc/ld.so.cache",
          "/dev/random",
          "/dev/urandom",
          "/proc/self",
          "/proc/cpuinfo",
          "/proc/meminfo",
          "/sys/devices/system/cpu",
          "/usr/lib/locale/C.utf8");
  private static final List<String> NVIDIA_DRIVER =
      List.of(
          "/proc/devices",
          "/proc/modules",
          "/proc/driver/nvidia",
          "/proc/sys/vm/mmap_min_addr",
          "/sys/bus/pci",
          "/sys/devices",
          "/sys/module");

  private final long handled;
  private final long ruleset;

  private FileAccess() throws IOException {
    long version;
    try {
      version = Kernel.call(SystemCall.LANDLOCK_CREATE_RULESET, 0, 0, ASK_VERSION);
    } catch (IOException e) {
      throw new IOException(
          "Landlock is not available. It needs Linux 5.13 or later with 'landlock' among the security"
              + " modules, and a container must let its system calls through (%s)."
                  .formatted(e.getMessage()),
          e);
    }
    int rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
    handled = (1L << rights) - 1;
    ruleset = Kernel.call(SystemCall.LANDLOCK_CREATE_RULESET, Kernel.words(handled), 8, 0);
  }

  /** Leaves the calling thread what a JVM needs to start, and read access to these paths. */
  static void restrictTo(List<Path> readable, Device device) throws IOException {
    var access = new FileAccess();
    // A rule on /proc lasts only while the kernel keeps the entry, so this one stays open.
    Kernel.locate(Path.of("/proc/self"));
    access.grantAll(readable.stream(), READ_FILE | READ_FOLDER);
    access.grantAll(SYSTEM.stream().map(Path::of), READ_FILE | READ_FOLDER);
    access.grantJdk();
    access.grantLibrariesNamedIn(Path.of("/etc/ld.so.cache"));
    access.grantLibrariesNamedIn(Path.of("/proc/self/maps"));
    if (device == Device.CUDA) {
      access.grantGpu();
    }
    Kernel.call(SystemCall.LANDLOCK_RESTRICT_SELF, access.ruleset, 0);
    Kernel.call(SystemCall.CLOSE, access.ruleset);
  }

  /** Follows links, because distributions keep their JDK's settings under /etc. */
  private void grantJdk() throws IOException {
    for (String part : List.of("bin", "conf", "lib")) {
      Path folder = Path.of(System.getProperty("java.home"), part);
      try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
        grantAll(paths.filter(Files::isRegularFile), READ_FILE | EXECUTE);
      }
    }
  }

  private void grantLibrariesNamedIn(Path list) throws IOException {
    if (Files.exists(list)) {
      var names = LIBRARY.matcher(Files.readString(list, ISO_8859_1)).results();
      grantAll(
          names.map(name -> Path.of(name.group())).filter(Files::isRegularFile),
          READ_FILE | EXECUTE);
    }
  }

  private void grantGpu() throws IOException {
    grantAll(NVIDIA_DRIVER.stream().map(Path::of), READ_FILE | READ_FOLDER);
    // The driver names its threads by writing here.
    Kernel.locate(Path.of("/proc/self/task"));
    grant(Path.of("/proc/self/task"), WRITE_FILE);
    grantMatching(Path.of("/dev"), "{nvidia*,dxg}", READ_FILE | WRITE_FILE | DEVICE_IOCTL);
    for (String folder :
        System.getenv().getOrDefault("LD_LIBRARY_PATH", "").split(File.pathSeparator, -1)) {
      grantMatching(Path.of(folder), "lib*.so*", READ_FILE);
    }
  }

  private void grantMatching(Path folder, String glob, long rights) throws IOException {
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
        for (Path file : files) {
          grant(file, rights);
        }
      }
    }
  }

  private void grantAll(Stream<Path> paths, long rights) throws IOException {
    for (Path path : paths.distinct().toList()) {
      grant(path, rights);
    }
  }

  private void grant(Path path, long rights) throws IOException {
    if (!Files.exists(path)) {
      return;
    }
    long allowed = rights & handled & (Files.isDirectory(path) ? ~0 : ~READ_FOLDER);
    long descriptor = Kernel.locate(path);
    Kernel.call(
        SystemCall.LANDLOCK_ADD_RULE, ruleset, PATH_BENEATH, Kernel.words(allowed, descriptor), 0);
    Kernel.call(SystemCall.CLOSE, descriptor);
  }
}
