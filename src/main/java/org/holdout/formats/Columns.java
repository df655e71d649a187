package org.holdout.formats;

import org.jspecify.annotations.Nullable;

/** A dataset file's columns. Each is a header name or a position from 1, or null to work it out. */
public record Columns(@Nullable String id, @Nullable String text, @Nullable String label) {
  public static final Columns AUTO = new Columns(null, null, null);
}
