package org.holdout.storage;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A form that has arrived whole. Closing it deletes those of its files that were not kept.
 *
 * @param fields from the query and from the body alike
 * @param at when its last byte arrived, which is what a deadline goes by
 */
public record ReceivedForm(Map<String, List<String>> fields, Uploads files, Instant at)
    implements AutoCloseable {
  public List<String> all(String field) {
    return fields.getOrDefault(field, List.of());
  }

  public @Nullable String first(String field) {
    return all(field).isEmpty() ? null : all(field).getFirst();
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
