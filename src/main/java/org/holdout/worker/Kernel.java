package org.holdout.worker;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Makes Linux system calls. Memory is never freed, since the caller ends by replacing itself. */
final class Kernel {
  private static final int AT_FDCWD = -100;
  private static final int O_PATH = 0x200000;

  private static final MemorySegment ERRNO =
      Arena.global().allocate(Linker.Option.captureStateLayout());
  private static final MethodHandle SYSCALL =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.firstVariadicArg(1),
              Linker.Option.captureCallState("errno"));

  private Kernel() {}

  static long call(SystemCall call, long... arguments) throws IOException {
    long[] a = Arrays.copyOf(arguments, 5);
    long result;
    try {
      result = (long) SYSCALL.invokeExact(ERRNO, (long) call.number, a[0], a[1], a[2], a[3], a[4]);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    if (result < 0) {
      throw new IOException(
          "%s failed with errno %d"
              .formatted(call.name().toLowerCase(Locale.ROOT), ERRNO.get(JAVA_INT, 0)));
    }
    return result;
  }

  /** A descriptor that names the file without opening it. */
  static long locate(Path file) throws IOException {
    return call(SystemCall.OPENAT, AT_FDCWD, string(file.toString()), O_PATH);
  }

  static long string(String text) {
    return Arena.global().allocateFrom(text).address();
  }

  /** The address of a struct or array of 64-bit words. Both architectures are little-endian. */
  static long words(long... words) {
    return Arena.global().allocateFrom(JAVA_LONG, words).address();
  }
}
