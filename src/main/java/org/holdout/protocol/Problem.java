package org.holdout.protocol;

import java.util.List;

/** An RFC 9457 problem document. {@code faults} lists what is wrong inside a refused file. */
public record Problem(String title, int status, String detail, List<Fault> faults) {
  public static final Problem SERVER_FAULT =
      new Problem(
          "Server error",
          500,
          "Something failed on the server, whose log has the cause.",
          List.of());

  /** The detail, then each fault on a line of its own. */
  public String text() {
    var text = new StringBuilder(detail);
    faults.forEach(fault -> text.append("\n  - ").append(fault.message()));
    return text.toString();
  }
}
