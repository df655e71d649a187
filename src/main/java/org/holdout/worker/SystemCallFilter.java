package org.holdout.worker;

import static org.holdout.worker.SystemCall.CLONE;
import static org.holdout.worker.SystemCall.FCNTL;
import static org.holdout.worker.SystemCall.FTRUNCATE;
import static org.holdout.worker.SystemCall.IOCTL;
import static org.holdout.worker.SystemCall.KILL;
import static org.holdout.worker.SystemCall.MEMFD_CREATE;
import static org.holdout.worker.SystemCall.MKDIR;
import static org.holdout.worker.SystemCall.MKDIRAT;
import static org.holdout.worker.SystemCall.OPENAT;
import static org.holdout.worker.SystemCall.PRCTL;
import static org.holdout.worker.SystemCall.PRLIMIT64;
import static org.holdout.worker.SystemCall.TGKILL;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.holdout.inference.Device;

/**
 * The child's seccomp filter. It lists what is allowed, because Landlock leaves much open: UDP and
 * Unix sockets, io_uring, signals, chmod, and the System V memory of PostgreSQL. The rest fails
 * with ENOSYS, on which the C library falls back from a newer call to an older one.
 */
final class SystemCallFilter {
  private static final int PR_SET_SECCOMP = 22;
  private static final int SECCOMP_MODE_FILTER = 2;
  private static final int AUDIT_ARCH = SystemCall.onArm() ? 0xc00000b7 : 0xc000003e;

  // Classic BPF operations, and offsets in struct seccomp_data.
  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int IF_EQUAL = 0x15;
  private static final int RETURN = 0x06;
  private static final int NUMBER = 0;
  private static final int ARCHITECTURE = 4;
  private static final int ARGUMENTS = 16;

  private static final int ALLOW = 0x7fff0000;
  private static final int SKIP_AND_SUCCEED = 0x00050000;
  private static final int FAIL_WITH_ENOENT = 0x00050000 | 2;
  private static final int FAIL_WITH_ENOSYS = 0x00050000 | 38;

  private static final int WHOLE = -1;
  private static final int AF_UNIX = 1;
  private static final int CLONE_THREAD = 0x10000;
  private static final int O_TRUNC = 0x200;

  /** F_DUPFD to F_SETFL, and F_DUPFD_CLOEXEC. Others take locks or aim signals. */
  private static final int[] DESCRIPTOR_COMMANDS = {0, 1, 2, 3, 4, 1030};

  /** PR_SET_NAME, PR_GET_NAME, PR_SVE_SET_VL and PR_SVE_GET_VL. */
  private static final int[] THREAD_OPTIONS = {15, 16, 50, 51};

  private final List<Long> program = new ArrayList<>();

  private SystemCallFilter() {}

  /** Filters the calling thread and whatever it executes. */
  static void install(Device device) throws IOException {
    var filter = new SystemCallFilter();
    filter.write(device, (int) ProcessHandle.current().pid());
    long[] program = filter.program.stream().mapToLong(Long::longValue).toArray();
    Kernel.call(
        PRCTL,
        PR_SET_SECCOMP,
        SECCOMP_MODE_FILTER,
        Kernel.words(program.length, Kernel.words(program)));
  }

  private void write(Device device, int self) {
    emit(LOAD, ARCHITECTURE, 0, 0);
    emit(IF_EQUAL, AUDIT_ARCH, 1, 0);
    emit(RETURN, FAIL_WITH_ENOSYS, 0, 0);
    emit(LOAD, NUMBER, 0, 0);
    SystemCall.harmless().forEach(call -> answer(call, ALLOW));
    if (device == Device.CUDA) {
      List.of(IOCTL, MEMFD_CREATE, FTRUNCATE).forEach(call -> answer(call, ALLOW));
      // NVIDIA's driver does not start unless it can listen on a Unix socket. Nothing can be sent
      // through it, since the child can neither connect nor accept.
      allowIf(SystemCall.SOCKET, 0, WHOLE, AF_UNIX);
      List.of(SystemCall.SETSOCKOPT, SystemCall.BIND, SystemCall.LISTEN)
          .forEach(call -> answer(call, ALLOW));
      answer(SystemCall.CONNECT, FAIL_WITH_ENOENT);
    }
    // ONNX Runtime insists on making a temporary folder, which it does not use.
    answer(MKDIR, SKIP_AND_SUCCEED);
    answer(MKDIRAT, SKIP_AND_SUCCEED);
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    allowIf(OPENAT, 2, O_TRUNC, 0);
    allowIf(CLONE, 0, CLONE_THREAD, CLONE_THREAD);
    allowIf(KILL, 0, WHOLE, self);
    allowIf(TGKILL, 0, WHOLE, self);
    allowIf(PRLIMIT64, 0, WHOLE, 0);
    allowIf(FCNTL, 1, WHOLE, DESCRIPTOR_COMMANDS);
    allowIf(PRCTL, 0, WHOLE, THREAD_OPTIONS);
    emit(RETURN, FAIL_WITH_ENOSYS, 0, 0);
  }

  private void answer(SystemCall call, int verdict) {
    if (call.number >= 0) {
      emit(IF_EQUAL, call.number, 0, 1);
      emit(RETURN, verdict, 0, 0);
    }
  }

  /** Allows the call if the masked low half of an argument is one of the values. */
  private void allowIf(SystemCall call, int argument, int mask, int... values) {
    emit(IF_EQUAL, call.number, 0, values.length + 4);
    emit(LOAD, ARGUMENTS + 8 * argument, 0, 0);
    emit(AND, mask, 0, 0);
    for (int i = 0; i < values.length; i++) {
      emit(IF_EQUAL, values[i], values.length - i, 0);
    }
    emit(RETURN, FAIL_WITH_ENOSYS, 0, 0);
    emit(RETURN, ALLOW, 0, 0);
  }

  /** Adds a struct sock_filter. */
  private void emit(int operation, long operand, long skipIfTrue, long skipIfFalse) {
    program.add(operation | skipIfTrue << 16 | skipIfFalse << 24 | operand << 32);
  }
}
