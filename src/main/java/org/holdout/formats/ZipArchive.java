package org.holdout.formats;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.channels.FilterSeekableByteChannel;
import org.apache.commons.io.function.IOSupplier;
import org.holdout.protocol.Debris;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;

/** A stranger's zip file. Neither the length of its list nor the sizes in it are trusted. */
public final class ZipArchive implements Closeable {
  /** The library holds the whole list of entries, so reading that is stopped at this rate. */
  private static final long LISTED_BYTES_PER_ENTRY = 4096;

  private final String name;
  private final Limits limits;
  private final ZipFile zip;
  private long listBytesLeft;

  /** {@code name} is what messages call it. */
  public ZipArchive(Path path, String name, Limits limits) throws IOException {
    this.name = name;
    this.limits = limits;
    listBytesLeft = LISTED_BYTES_PER_ENTRY * (limits.archiveEntries() + 100L);
    SeekableByteChannel channel = metered(Files.newByteChannel(path));
    try {
      zip = reading(ZipFile.builder().setSeekableByteChannel(channel));
    } catch (Refusal refusal) {
      channel.close();
      throw refusal;
    }
    listBytesLeft = Long.MAX_VALUE;
  }

  /** Without folders and {@link Debris}. */
  public List<ZipArchiveEntry> files() {
    return counted(
        entries().filter(entry -> !entry.isDirectory() && !Debris.includes(entry.getName())));
  }

  /** All the entries of an xlsx workbook, or none of another zip. */
  List<ZipArchiveEntry> workbookParts() {
    return zip.getEntry("[Content_Types].xml") == null ? List.of() : counted(entries());
  }

  /** Writes out an entry of up to {@code most} bytes, and returns how many it has. */
  public long extract(
      ZipArchiveEntry entry, OutputStream out, long most, Supplier<Refusal> tooLarge)
      throws IOException {
    var checksum = new CRC32();
    byte[] block = new byte[1 << 16];
    long bytes = 0;
    try (InputStream in = reading(() -> zip.getInputStream(entry))) {
      for (int read; (read = reading(() -> in.read(block))) >= 0; ) {
        bytes += read;
        if (bytes > most) {
          throw tooLarge.get();
        }
        checksum.update(block, 0, read);
        out.write(block, 0, read);
      }
    }
    if (checksum.getValue() != entry.getCrc()) {
      throw FaultKind.UNREADABLE_FILE.refuse(
          name, "The zip file is damaged: its checksum is wrong.");
    }
    return bytes;
  }

  /** Only a failure to read is the sender's fault. One to write, as on a full disk, is ours. */
  private <T> T reading(IOSupplier<T> step) {
    try {
      return step.get();
    } catch (Refusal refusal) {
      throw refusal;
    } catch (IOException | RuntimeException | NoClassDefFoundError e) {
      // The last comes from a compression method whose library we do not ship.
      throw FaultKind.UNREADABLE_FILE.refuse(
          name, "The zip file is damaged, has a password or uses an unusual compression.");
    }
  }

  private Stream<ZipArchiveEntry> entries() {
    return Collections.list(zip.getEntries()).stream();
  }

  private List<ZipArchiveEntry> counted(Stream<ZipArchiveEntry> entries) {
    List<ZipArchiveEntry> all = entries.toList();
    if (all.size() > limits.archiveEntries()) {
      throw tooManyEntries();
    }
    return all;
  }

  private SeekableByteChannel metered(SeekableByteChannel channel) {
    return new FilterSeekableByteChannel<>(channel) {
      @Override
      public int read(ByteBuffer buffer) throws IOException {
        if (listBytesLeft < 0) {
          throw tooManyEntries();
        }
        int count = super.read(buffer);
        listBytesLeft -= Math.max(count, 0);
        return count;
      }
    };
  }

  private Refusal tooManyEntries() {
    return Refusal.tooLarge(
        "The file %s has more than %d archive entries."
            .formatted(Phrases.quote(name), limits.archiveEntries()));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
