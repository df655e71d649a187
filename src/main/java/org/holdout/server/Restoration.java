package org.holdout.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ChecksumInputStream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.Strings;
import org.flywaydb.core.api.MigrationVersion;
import org.holdout.files.Checked;
import org.holdout.files.Store;
import org.holdout.protocol.Debris;
import org.holdout.protocol.Json;
import org.holdout.protocol.Refusal;
import org.holdout.server.Backup.Manifest;

/** Makes a new site from a {@link Backup}, also one that was unpacked and zipped again. */
final class Restoration {
  private final ZipFile zip;
  private final Map<String, ZipEntry> entries = new HashMap<>();
  private final String folder;
  private final Manifest manifest;

  /** Reads all of it, so that a fault is found before anything is written. */
  Restoration(ZipFile zip) throws IOException {
    this.zip = zip;
    zip.stream().forEach(entry -> entries.put(entry.getName().replace('\\', '/'), entry));
    entries.keySet().removeIf(Debris::includes);
    List<String> manifests =
        entries.keySet().stream()
            .filter(name -> ("/" + name).endsWith("/" + Backup.MANIFEST))
            .toList();
    if (manifests.size() > 1) {
      throw notWhole("it has more than one " + Backup.MANIFEST);
    }
    folder = manifests.isEmpty() ? "" : Strings.CS.removeEnd(manifests.getFirst(), Backup.MANIFEST);
    manifest = readManifest();
    for (Tables.Table table : manifest.tables()) {
      try (InputStream rows = open("tables/" + table.name())) {
        IOUtils.consume(rows);
      } catch (IOException e) {
        throw notWhole("its table %s is damaged".formatted(table.name()));
      }
    }
    List<String> files =
        entries.keySet().stream()
            .map(name -> Strings.CS.removeStart(name, folder + "files/"))
            .filter(name -> Store.isHash(name) && !manifest.hasLost(name))
            .toList();
    if (files.size() < manifest.files()) {
      throw notWhole("it has %d of its %d files".formatted(files.size(), manifest.files()));
    }
    for (String hash : files) {
      try {
        Checked.copy(hash, open("files/" + hash), OutputStream.nullOutputStream());
      } catch (IOException e) {
        throw notWhole("its file %s is damaged".formatted(hash));
      }
    }
  }

  private Manifest readManifest() {
    Manifest read;
    try (InputStream in = open(Backup.MANIFEST)) {
      read = Json.read(new String(in.readAllBytes(), UTF_8), Manifest.class);
    } catch (IOException | JsonParseException | DateTimeException e) {
      throw notWhole("its manifest is damaged, or another program's");
    }
    if (read.format() != Backup.FORMAT
        || ObjectUtils.anyNull(read.schema(), read.madeAt(), read.tables(), read.sequences())) {
      throw Refusal.invalid("This backup was made by a later Holdout, or by something else.");
    }
    return read;
  }

  /** The rows go in last, and all or none, so a restore that fails can be run again. */
  Manifest into(Database database, Store store, Path scratch) throws IOException, SQLException {
    database.requireFit();
    try (Connection connection = database.connect()) {
      var tables = new Tables(connection);
      if (tables.names().contains("account")
          && !tables.values("select id from account limit 1").isEmpty()) {
        throw Refusal.conflict(
            "There is a site here already, and nothing was changed. Restore into a new data folder, or an empty database.");
      }
      var schema = MigrationVersion.fromVersion(manifest.schema());
      if (!database.canMigrateTo(schema)) {
        throw Refusal.invalid("This backup was made by a later Holdout. Restore it with that one.");
      }
      database.migrate(schema);
      database.claim(store, scratch);
      connection.setAutoCommit(false);
      for (Tables.Table table : manifest.tables()) {
        try (InputStream in = open("tables/" + table.name())) {
          tables.copyIn(table, in);
        }
      }
      for (Map.Entry<String, Long> sequence : manifest.sequences().entrySet()) {
        tables.setSequence(sequence.getKey(), sequence.getValue());
      }
      // Revisions are ids of the old server's transactions, which the new one will use again.
      tables.execute("update task_revision set revision = 0, analysed = null");
      Path draft = scratch.resolve("restored");
      for (String hash : tables.values("select distinct name from stored_file")) {
        if (!manifest.hasLost(hash)) {
          Checked.copy(hash, open("files/" + hash), draft);
          store.keep(hash, draft);
        }
      }
      connection.commit();
      connection.setAutoCommit(true);
      database.migrate();
      tables.execute("analyze");
    }
    return manifest;
  }

  /** Reading it to its end checks its checksum, which ZipFile alone does not. */
  private InputStream open(String name) throws IOException {
    ZipEntry entry = entries.get(folder + name);
    if (entry == null) {
      throw notWhole("it has no " + name);
    }
    return ChecksumInputStream.builder()
        .setInputStream(zip.getInputStream(entry))
        .setChecksum(new CRC32())
        .setExpectedChecksumValue(entry.getCrc())
        .setCountThreshold(entry.getSize())
        .get();
  }

  static Refusal notWhole(String cause) {
    return Refusal.invalid("This is no whole backup of Holdout: %s.".formatted(cause));
  }
}
