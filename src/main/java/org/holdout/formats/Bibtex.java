package org.holdout.formats;

import java.time.Instant;
import java.time.ZoneOffset;

/** How to cite a ranking or a run. */
public final class Bibtex {
  private Bibtex() {}

  /** {@code author} is a team or a task, and so is not split into first and last names. */
  public static String misc(String key, String author, String title, Instant time, String url) {
    return """
    @misc{%s,
      author = {{%s}},
      title = {{%s}},
      year = {%s},
      url = {%s}
    }\
    """
        .formatted(
            key, escaped(author), escaped(title), time.atZone(ZoneOffset.UTC).getYear(), url);
  }

  /** BibTeX counts braces even where they are escaped. */
  private static String escaped(String text) {
    return PaperTable.forLatex(text.replace('{', '(').replace('}', ')'));
  }
}
