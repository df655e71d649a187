package org.holdout.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** A store on the file system that also holds the uploads in flight, so that a move is atomic. */
record Folder(Path root) implements Store {
  private boolean has(String name) {
    return Files.exists(local(name));
  }

  @Override
  public InputStream open(String name) throws IOException {
    return Files.newInputStream(local(name));
  }

  @Override
  public Path local(String name) {
    return root.resolve(name);
  }

  @Override
  public void stage(String name, Path file) throws IOException {
    if (!has(name)) {
      sync(file);
    }
  }

  @Override
  public void keep(String name, Path file) throws IOException {
    if (!has(name)) {
      sync(file);
      Files.move(file, local(name), StandardCopyOption.ATOMIC_MOVE);
    }
    // Also when it was there: its mover may not have got this far yet.
    sync(root);
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(local(name));
  }

  @Override
  public void list(Consumer<List<Listed>> page) throws IOException {
    try (Stream<Path> files = Files.list(root)) {
      files
          .map(Path::toFile)
          .map(file -> new Listed(file.getName(), Instant.ofEpochMilli(file.lastModified())))
          .gather(Gatherers.windowFixed(1000))
          .forEach(page);
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  @Override
  public String toString() {
    return "the folder " + root;
  }
}
