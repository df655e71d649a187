package org.holdout.protocol;

import java.util.regex.Pattern;

/** The hidden files and folders that get into a zip of someone's folder unasked. */
public final class Debris {
  private static final Pattern PATH =
      Pattern.compile("(?s)(.*/)?(\\.[^/.][^/]*|__MACOSX|Thumbs\\.db|desktop\\.ini)(/.*)?");

  private Debris() {}

  public static boolean includes(String path) {
    return PATH.matcher(path).matches();
  }
}
