package org.holdout.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** A track as it is typed: {@code TASK/TRACK}. */
record TrackName(String task, String track) {
  static TrackName parse(String typed) {
    String[] parts = typed.split("/", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw new TypeConversionException(
          "'%s' is not TASK/TRACK, such as demo/sentiment".formatted(typed));
    }
    return new TrackName(parts[0], parts[1]);
  }

  /** The route of something under this track, in the named phase or the default one. */
  String route(String leaf, @Nullable String phase) {
    return Remote.route("tasks", task, "tracks", track)
        + "/"
        + leaf
        + (phase == null ? "" : "?phase=" + Remote.encode(phase));
  }
}
