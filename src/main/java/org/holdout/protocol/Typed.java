package org.holdout.protocol;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks what somebody typed into a field. Nothing is cut off or dropped without a word. */
public final class Typed {
  private Typed() {}

  /** {@code what} starts a sentence. The result may be empty. */
  public static String line(String what, @Nullable String typed, int longest) {
    String line = text(what, typed, longest);
    if (line.contains("\n")) {
      throw Refusal.invalid(what + " must fit on one line.");
    }
    return line;
  }

  public static String text(String what, @Nullable String typed, int longest) {
    String text = Objects.toString(typed, "").replace("\r\n", "\n").strip();
    if (text.length() > longest) {
      throw Refusal.invalid("%s may have %,d characters at most.".formatted(what, longest));
    }
    if (!text.matches("[[^\\p{Cc}\\p{Cs}]\n\t]*+")) {
      throw Refusal.invalid(what + " holds a control character.");
    }
    return text;
  }

  /** The one of a few that has this name. A refusal lists them. */
  public static <T> T oneOf(String kind, String name, List<T> known, Function<T, String> nameOf) {
    return known.stream()
        .filter(each -> nameOf.apply(each).equals(name))
        .findFirst()
        .orElseThrow(() -> Refusal.noSuch(kind, name, known.stream().map(nameOf).toList()));
  }

  public static String required(String what, String checked) {
    if (checked.isEmpty()) {
      throw Refusal.invalid(what + " is missing.");
    }
    return checked;
  }
}
