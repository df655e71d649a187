package org.holdout.worker;

import java.util.EnumSet;
import java.util.Set;

/**
 * Linux system calls, with their numbers on x86-64 and on aarch64, where -1 means that it has none.
 */
enum SystemCall {
  // Harmless whatever their arguments: they act on the process itself or on what it may open.
  READ(0, 63),
  WRITE(1, 64),
  READV(19, 65),
  WRITEV(20, 66),
  PREAD64(17, 67),
  CLOSE(3, 57),
  LSEEK(8, 62),
  FSTAT(5, 80),
  NEWFSTATAT(262, 79),
  STATX(332, 291),
  STAT(4, -1),
  LSTAT(6, -1),
  STATFS(137, 43),
  FSTATFS(138, 44),
  ACCESS(21, -1),
  FACCESSAT(269, 48),
  FACCESSAT2(439, 439),
  READLINK(89, -1),
  READLINKAT(267, 78),
  GETDENTS64(217, 61),
  GETCWD(79, 17),
  DUP(32, 23),
  DUP2(33, -1),
  DUP3(292, 24),
  PIPE2(293, 59),
  EVENTFD2(290, 19),
  POLL(7, -1),
  PPOLL(271, 73),
  MMAP(9, 222),
  MUNMAP(11, 215),
  MREMAP(25, 216),
  MPROTECT(10, 226),
  MADVISE(28, 233),
  MINCORE(27, 232),
  BRK(12, 214),
  MEMBARRIER(324, 283),
  GET_MEMPOLICY(239, 236),
  MBIND(237, 235),
  FUTEX(202, 98),
  SET_ROBUST_LIST(273, 99),
  SET_TID_ADDRESS(218, 96),
  RSEQ(334, 293),
  ARCH_PRCTL(158, -1),
  SCHED_YIELD(24, 124),
  SCHED_GETAFFINITY(204, 123),
  SCHED_GET_PRIORITY_MAX(146, 125),
  SCHED_GET_PRIORITY_MIN(147, 126),
  GETCPU(309, 168),
  RT_SIGACTION(13, 134),
  RT_SIGPROCMASK(14, 135),
  RT_SIGRETURN(15, 139),
  RT_SIGSUSPEND(130, 133),
  SIGALTSTACK(131, 132),
  RESTART_SYSCALL(219, 128),
  CLOCK_GETTIME(228, 113),
  CLOCK_GETRES(229, 114),
  CLOCK_NANOSLEEP(230, 115),
  NANOSLEEP(35, 101),
  GETTIMEOFDAY(96, 169),
  TIMES(100, 153),
  GETRUSAGE(98, 165),
  GETPID(39, 172),
  GETTID(186, 178),
  GETUID(102, 174),
  GETEUID(107, 175),
  GETGID(104, 176),
  GETEGID(108, 177),
  UNAME(63, 160),
  SYSINFO(99, 179),
  GETRANDOM(318, 278),
  EXECVE(59, 221),
  EXIT(60, 93),
  EXIT_GROUP(231, 94),

  // From here on, allowed only as far as SystemCallFilter says.
  OPENAT(257, 56),
  FCNTL(72, 25),
  IOCTL(16, 29),
  MEMFD_CREATE(319, 279),
  FTRUNCATE(77, 46),
  CLONE(56, 220),
  KILL(62, 129),
  TGKILL(234, 131),
  PRCTL(157, 167),
  PRLIMIT64(302, 261),
  MKDIR(83, -1),
  MKDIRAT(258, 34),
  SOCKET(41, 198),
  CONNECT(42, 203),
  BIND(49, 200),
  LISTEN(50, 201),
  SETSOCKOPT(54, 208),
  SETPRIORITY(141, 140),
  SETSID(112, 157),
  CAPSET(126, 91),
  LANDLOCK_CREATE_RULESET(444, 444),
  LANDLOCK_ADD_RULE(445, 445),
  LANDLOCK_RESTRICT_SELF(446, 446);

  final int number;

  SystemCall(int x86, int arm) {
    number = onArm() ? arm : x86;
  }

  static boolean onArm() {
    return "aarch64".equals(System.getProperty("os.arch"));
  }

  static Set<SystemCall> harmless() {
    return EnumSet.range(READ, EXIT_GROUP);
  }
}
