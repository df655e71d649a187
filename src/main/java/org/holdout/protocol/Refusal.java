package org.holdout.protocol;

import java.util.List;

/**
 * A request that Holdout turns down, with a cause that its sender can act on. The API answers it as
 * a problem document, a page shows it, and a command prints it and exits with 1.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Problem problem;

  public Refusal(Problem problem) {
    super(problem.detail());
    this.problem = problem;
  }

  private Refusal(int status, String title, String detail, List<Fault> faults) {
    this(new Problem(title, status, detail, faults));
  }

  public static Refusal invalid(String detail) {
    return invalid(detail, List.of());
  }

  public static Refusal invalid(String detail, List<Fault> faults) {
    return new Refusal(422, "Not accepted", detail, faults);
  }

  public static Refusal tooLarge(String detail) {
    return new Refusal(413, "Too large", detail, List.of());
  }

  public static Refusal signInFirst(String detail) {
    return new Refusal(401, "Sign in first", detail, List.of());
  }

  public static Refusal forbidden(String detail) {
    return new Refusal(403, "Not allowed", detail, List.of());
  }

  public static Refusal notFound(String detail) {
    return new Refusal(404, "Not found", detail, List.of());
  }

  /** For a name that is not among a few known ones, which the message then lists. */
  public static Refusal noSuch(String kind, String name, List<String> known) {
    return notFound(
        "There is no %s '%s'. Choose from: %s.".formatted(kind, name, String.join(", ", known)));
  }

  public static Refusal conflict(String detail) {
    return new Refusal(409, "Conflict", detail, List.of());
  }

  public static Refusal outOfQuota(String detail) {
    return new Refusal(429, "Out of quota", detail, List.of());
  }

  /** The server, or something on this machine that a command needs, is not to be had. */
  public static Refusal unavailable(String detail) {
    return new Refusal(503, "Unavailable", detail, List.of());
  }

  /**
   * For input that was not typed as a file, whose line numbers would mean nothing to its sender.
   */
  public Refusal withoutLines() {
    return new Refusal(
        problem.status(),
        problem.title(),
        problem.detail(),
        problem.faults().stream()
            .map(fault ->
                new Fault(
                    fault.kind(),
                    fault.message().replaceFirst("^Line \\d+: ", ""),
                    fault.count(),
                    List.of()))
            .toList());
  }

  public Problem problem() {
    return problem;
  }
}
