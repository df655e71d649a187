package org.holdout.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;
import org.apache.commons.lang3.ThreadUtils;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The embedded PostgreSQL of one data folder. It is driven through its own initdb and pg_ctl, so
 * that it asks for a password from its first instant and is durable by its own defaults.
 */
public final class Postgres implements AutoCloseable {
  private static final String APPLICATION = "holdout";

  private final DataFolder data;
  private final Path programs;
  private final int port;
  private boolean closed;

  private Postgres(DataFolder data, Path programs, int port) {
    this.data = data;
    this.programs = programs;
    this.port = port;
  }

  /** Prepares a database whose programs are unpacked under {@code cache}. It is not started yet. */
  public static Postgres in(DataFolder data, Path cache) throws IOException {
    return new Postgres(data, PostgresPrograms.unpackedIn(cache), freePort());
  }

  static int freePort() throws IOException {
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }

  /**
   * That of a server which is running on this folder. The fourth line of the pid file is the port.
   */
  static Database running(DataFolder data) throws IOException {
    return database(
        data,
        Integer.parseInt(Files.readAllLines(data.database().resolve("postmaster.pid")).get(3)));
  }

  /** The application's role owns its database and nothing else. */
  private static Database database(DataFolder data, int port) throws IOException {
    return new Database(
        url(port, APPLICATION), APPLICATION, DataFolder.secret(data.applicationPassword()));
  }

  /** Starts it, creating it on first use. */
  public synchronized Database start() throws IOException, SQLException {
    if (!Files.exists(data.database())) {
      initialise();
    }
    stop();
    // What is left names a dead server, whose process id may belong to another by now.
    Files.deleteIfExists(pidFile());
    Path log = Files.createDirectories(data.logs()).resolve("postgres.log");
    String settings =
        "-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c jit=off".formatted(port)
            // A failed statement's details can quote gold labels.
            + " -c log_error_verbosity=terse";
    control("start", "--timeout=600", "--log=" + log, "-o", settings);
    createApplicationRole();
    return database(data, port);
  }

  /** Starts it again whenever it has ended, as it does when its disk fills, until it is closed. */
  void keepRunning() {
    Thread.ofPlatform()
        .name("postgres-keeper")
        .daemon()
        .start(() -> {
          while (reviveUnlessClosed()) {
            ThreadUtils.sleepQuietly(Duration.ofSeconds(2));
          }
        });
  }

  private synchronized boolean reviveUnlessClosed() {
    try {
      if (!closed && postmaster().isEmpty()) {
        start();
      }
    } catch (IOException | SQLException | Refusal e) {
      Logger.getLogger(Postgres.class.getName())
          .severe("PostgreSQL has ended, and does not start: " + e.getMessage());
    }
    return !closed;
  }

  private static String url(int port, String database) {
    return "jdbc:postgresql://127.0.0.1:%d/%s".formatted(port, database);
  }

  private void initialise() throws IOException {
    DataFolder.secret(data.databasePassword());
    // Made aside and moved into place, so that an interrupted first start leaves no half of it.
    Path draft = Files.createTempDirectory(Files.createDirectories(data.scratch()), "initdb");
    run(
        "initdb",
        List.of(
            "--pgdata=" + draft,
            "--username=postgres",
            "--pwfile=" + data.databasePassword(),
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8"));
    Files.move(draft, data.database(), StandardCopyOption.ATOMIC_MOVE);
  }

  private void createApplicationRole() throws IOException, SQLException {
    var source = new PGSimpleDataSource();
    source.setUrl(url(port, "postgres"));
    try (Connection superuser =
            source.getConnection("postgres", DataFolder.secret(data.databasePassword()));
        Statement sql = superuser.createStatement()) {
      if (!sql.executeQuery("select from pg_roles where rolname = 'holdout'").next()) {
        sql.execute("create role holdout login");
      }
      sql.execute(
          "alter role holdout password " + sql.enquoteLiteral(database(data, port).password()));
      if (!sql.executeQuery("select from pg_database where datname = 'holdout'").next()) {
        sql.execute("create database holdout owner holdout");
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    stop();
  }

  /** Also a server that a killed Holdout left running. */
  private void stop() throws IOException {
    if (postmaster().isPresent()) {
      control("stop", "--mode=fast");
    }
  }

  private Optional<ProcessHandle> postmaster() throws IOException {
    if (!Files.exists(pidFile())) {
      return Optional.empty();
    }
    return Files.readString(pidFile())
        .lines()
        .limit(1)
        .filter(line -> line.matches("\\d+"))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(this::worksInDatabaseFolder)
        .findFirst();
  }

  private boolean worksInDatabaseFolder(ProcessHandle process) {
    try {
      return Files.isSameFile(Path.of("/proc", "" + process.pid(), "cwd"), data.database());
    } catch (IOException goneOrAnotherUsers) {
      return false;
    }
  }

  private Path pidFile() {
    return data.database().resolve("postmaster.pid");
  }

  private void control(String... arguments) throws IOException {
    var all = new ArrayList<>(List.of("--pgdata=" + data.database(), "--wait", "--silent"));
    all.addAll(List.of(arguments));
    run("pg_ctl", all);
  }

  private void run(String program, List<String> arguments) throws IOException {
    var command = new ArrayList<String>();
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      // PostgreSQL refuses to run as root. In a user namespace of its own it is nobody.
      command.addAll(List.of("unshare", "--user"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(arguments);
    Process process =
        new ProcessBuilder(command)
            .directory(data.root().toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    try {
      if (process.waitFor() != 0) {
        String advice =
            output.startsWith("unshare")
                ? "Run Holdout as an ordinary user."
                : "Its log is in " + data.logs() + ".";
        throw Refusal.unavailable("PostgreSQL failed: %s%n%s".formatted(output, advice));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for " + program);
    }
  }
}
