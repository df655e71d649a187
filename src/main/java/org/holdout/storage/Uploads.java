package org.holdout.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.holdout.protocol.Refusal;

/** Files that were sent together, such as a task.yaml and its data. Closing it closes them all. */
public final class Uploads implements AutoCloseable {
  private final List<Upload> files = new ArrayList<>();

  public Upload add(Upload file) {
    files.add(file);
    return file;
  }

  public List<Upload> all() {
    return List.copyOf(files);
  }

  public Upload only() {
    if (files.size() != 1) {
      throw Refusal.invalid(
          files.isEmpty()
              ? "No file was sent. Choose one, or send it as the multipart field 'file'."
              : "Send one file at a time. A model of several files goes in a zip.");
    }
    return files.getFirst();
  }

  public Optional<Upload> named(String name) {
    List<Upload> found = files.stream().filter(file -> file.name().equals(name)).toList();
    if (found.size() > 1) {
      throw Refusal.invalid("%d of the files are named %s.".formatted(found.size(), name));
    }
    return found.stream().findFirst();
  }

  @Override
  public void close() throws IOException {
    IOConsumer.forAll(Upload::close, files);
  }
}
