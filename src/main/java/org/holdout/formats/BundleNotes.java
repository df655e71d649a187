package org.holdout.formats;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the organizer is told: first what to confirm, then what was not imported. */
final class BundleNotes {
  private final Set<String> proposed = new LinkedHashSet<>();
  private final Set<String> leftOut = new LinkedHashSet<>();

  void confirm(String note) {
    proposed.add(note);
  }

  void leftOut(String what) {
    leftOut.add("Not imported: " + what + ".");
  }

  List<String> all() {
    return Stream.concat(proposed.stream(), leftOut.stream()).toList();
  }
}
