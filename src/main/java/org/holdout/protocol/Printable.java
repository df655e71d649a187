package org.holdout.protocol;

import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Makes a stranger's words fit to be stored, logged and shown. */
public final class Printable {
  private Printable() {}

  public static String line(@Nullable String text, int longest) {
    return lines(text, longest).replace('\n', ' ');
  }

  /** Cuts first, since a cut can leave half a surrogate pair. */
  public static String lines(@Nullable String text, int longest) {
    return StringUtils.abbreviate(StringUtils.defaultString(text), longest)
        .replaceAll("[\\p{Cc}\\p{Cs}&&[^\n]]", " ");
  }
}
