package org.holdout.protocol;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an organizer asks for, and why. Each act reads the fields that it needs.
 *
 * @param until a time with its offset, or in the phase's zone
 * @param label of a corrected ranking
 */
public record Remedy(
    @Nullable String team,
    @Nullable String into,
    @Nullable String track,
    @Nullable String phase,
    @Nullable String until,
    @Nullable String label,
    @Nullable String reason) {

  /** From the fields of a form. */
  public static Remedy of(Function<String, @Nullable String> field) {
    return new Remedy(
        field.apply("team"),
        field.apply("into"),
        field.apply("track"),
        field.apply("phase"),
        field.apply("until"),
        field.apply("label"),
        field.apply("reason"));
  }

  public String requireReason() {
    return need("The reason", reason);
  }

  public static String need(String what, @Nullable String field) {
    return Typed.required(what, Typed.text(what, field, 2_000));
  }
}
