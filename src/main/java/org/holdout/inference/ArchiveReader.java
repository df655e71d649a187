package org.holdout.inference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.channels.FilterSeekableByteChannel;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ChecksumInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a zip or tar.gz file. Names and directories are held in memory by the library, so
 * only so much of them is read. An entry's content is unpacked no sooner than the next is asked
 * for.
 */
sealed interface ArchiveReader extends Closeable {
  enum Kind {
    FILE,
    FOLDER,
    SPECIAL
  }

  /** {@code size} is what the archive claims, and {@code file} where it lies if it is in none. */
  record Entry(
      String name, Kind kind, long size, IOSupplier<InputStream> content, @Nullable Path file) {
    Entry(String name, Kind kind, long size, IOSupplier<InputStream> content) {
      this(name, kind, size, content, null);
    }
  }

  @Nullable Entry next() throws IOException;

  static boolean startsLikeArchive(byte[] head) {
    String start = new String(head, ISO_8859_1);
    return start.startsWith("PK\3\4") || start.startsWith("PK\5\6") || start.startsWith("\37\213");
  }

  static ArchiveReader open(Path file, byte[] head, int entryLimit) throws IOException {
    return head[0] == 'P' ? new Zip(file, entryLimit) : new Tar(file);
  }

  /** Counts down the bytes that may still be read. */
  final class Allowance {
    private long left;

    private void spend(int bytes) throws IOException {
      left -= Math.max(0, bytes);
      if (left < 0) {
        throw new IOException("The archive's list of files is too long");
      }
    }
  }

  /** Files on the disk, by the names that an archive would give them. */
  final class Loose implements ArchiveReader {
    private final Iterator<Map.Entry<String, Path>> files;

    Loose(Map<String, Path> files) {
      this.files = files.entrySet().iterator();
    }

    @Override
    public @Nullable Entry next() throws IOException {
      if (!files.hasNext()) {
        return null;
      }
      Map.Entry<String, Path> file = files.next();
      return new Entry(
          file.getKey(),
          Kind.FILE,
          Files.size(file.getValue()),
          () -> Files.newInputStream(file.getValue()),
          file.getValue());
    }

    @Override
    public void close() {}
  }

  final class Zip implements ArchiveReader {
    private final ZipFile zip;
    private final Enumeration<ZipArchiveEntry> entries;

    private Zip(Path file, int entryLimit) throws IOException {
      var allowance = new Allowance();
      allowance.left = (4L << 20) + 1024L * entryLimit;
      var channel =
          new FilterSeekableByteChannel<SeekableByteChannel>(Files.newByteChannel(file)) {
            @Override
            public int read(ByteBuffer target) throws IOException {
              allowance.spend(target.remaining());
              return super.read(target);
            }
          };
      try {
        zip =
            ZipFile.builder().setSeekableByteChannel(channel).setIgnoreLocalFileHeader(true).get();
      } catch (IOException | RuntimeException e) {
        channel.close();
        throw e;
      }
      allowance.left = Long.MAX_VALUE;
      entries = zip.getEntries();
    }

    @Override
    public @Nullable Entry next() throws IOException {
      if (!entries.hasMoreElements()) {
        return null;
      }
      ZipArchiveEntry entry = entries.nextElement();
      if (!zip.canReadEntryData(entry)) {
        throw new IOException("The entry is encrypted, or compressed in an unknown way");
      }
      Kind kind =
          entry.isUnixSymlink() ? Kind.SPECIAL : entry.isDirectory() ? Kind.FOLDER : Kind.FILE;
      return new Entry(
          entry.getName(),
          kind,
          entry.getSize(),
          () ->
              ChecksumInputStream.builder()
                  .setChecksum(new CRC32())
                  .setExpectedChecksumValue(entry.getCrc())
                  .setCountThreshold(entry.getSize())
                  .setInputStream(zip.getInputStream(entry))
                  .get());
    }

    @Override
    public void close() throws IOException {
      zip.close();
    }
  }

  final class Tar implements ArchiveReader {
    private static final int HEADER_BYTES = 64 << 10;
    private static final int PADDING_BYTES = 16 << 20;

    private final Allowance allowance = new Allowance();
    private final InputStream unpacked;
    private final TarArchiveInputStream tar;

    private Tar(Path file) throws IOException {
      InputStream packed = Files.newInputStream(file);
      try {
        unpacked =
            new ProxyInputStream(new GZIPInputStream(packed, 1 << 16)) {
              @Override
              protected void afterRead(int bytes) throws IOException {
                allowance.spend(bytes);
              }
            };
        tar = new TarArchiveInputStream(unpacked, "UTF-8");
      } catch (IOException e) {
        packed.close();
        throw e;
      }
    }

    @Override
    public @Nullable Entry next() throws IOException {
      if (tar.getCurrentEntry() != null) {
        tar.transferTo(OutputStream.nullOutputStream());
      }
      allowance.left = HEADER_BYTES;
      TarArchiveEntry entry = tar.getNextEntry();
      if (entry == null) {
        // The checksum of the gzip stream comes after the padding.
        allowance.left = PADDING_BYTES;
        unpacked.transferTo(OutputStream.nullOutputStream());
        return null;
      }
      allowance.left = Long.MAX_VALUE;
      if (!entry.isCheckSumOK()) {
        throw new IOException("Not a tar header");
      }
      byte flag = entry.getLinkFlag();
      boolean regular = flag == TarArchiveEntry.LF_NORMAL || flag == TarArchiveEntry.LF_OLDNORM;
      Kind kind = entry.isDirectory() ? Kind.FOLDER : regular ? Kind.FILE : Kind.SPECIAL;
      return new Entry(
          entry.getName(), kind, entry.getRealSize(), () -> CloseShieldInputStream.wrap(tar));
    }

    @Override
    public void close() throws IOException {
      tar.close();
    }
  }
}
