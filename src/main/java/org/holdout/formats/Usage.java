package org.holdout.formats;

import org.jspecify.annotations.Nullable;

/** The part of a split that an item is in, as a Kaggle solution file says it. */
enum Usage {
  PUBLIC,
  PRIVATE,
  IGNORED;

  static @Nullable Usage of(String value) {
    for (Usage usage : values()) {
      if (usage.name().equalsIgnoreCase(value)) {
        return usage;
      }
    }
    return null;
  }

  /** Hugging Face calls the column "split", which elsewhere holds train, dev and test. */
  static boolean isIn(Column column) {
    boolean namesParts = column.share(value -> of(value) != null) > 0;
    return column.heading() == Heading.USAGE
        ? namesParts || column.hasFewValues()
        : namesParts && column.name().equalsIgnoreCase("split");
  }
}
