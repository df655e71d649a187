package org.holdout.protocol;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a team says about a run. It is shown beside the run's scores. */
public record RunNote(String name, String method, List<String> links) {
  public static final RunNote NONE = new RunNote("", "", List.of());

  private static final int MOST_LINKS = 5;

  /** Checks what was typed. A value of {@code links} may hold several, between spaces. */
  public static RunNote of(
      @Nullable String name, @Nullable String method, @Nullable List<String> links) {
    List<String> addresses =
        Stream.of(
                Typed.text("The list of links", links == null ? "" : String.join(" ", links), 2_000)
                    .split("\\s+"))
            .filter(link -> !link.isEmpty())
            .toList();
    if (addresses.size() > MOST_LINKS
        || !addresses.stream().allMatch(link -> link.matches("https?://.+"))) {
      throw Refusal.invalid(
          "A run may have %d links, each starting with https:// or http://.".formatted(MOST_LINKS));
    }
    return new RunNote(
        Typed.line("A run's name", name, 80), Typed.text("The method", method, 5_000), addresses);
  }
}
