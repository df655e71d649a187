package org.holdout.formats;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** A file format, seen as rows of text that can be streamed any number of times. */
interface RowSource {
  /** Hands each row to the visitor, from the first, for as long as it answers true. */
  void scan(Predicate<Row> visitor) throws IOException;

  /** The column names met so far, in a format that keeps them apart from the rows. */
  default List<String> names() {
    return List.of();
  }

  /** Whether the first column holds JSON's keys, which have no name to tell ids from an index. */
  default boolean hasKeys() {
    return false;
  }

  /** What the sender should know about the part of the file that was read. */
  default List<String> notes() {
    return List.of();
  }
}
