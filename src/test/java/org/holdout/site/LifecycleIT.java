package org.holdout.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.holdout.protocol.SubmissionView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starting, stopping and dying. */
class LifecycleIT {
  @Test
  void everyAcknowledgedSubmissionSurvivesKillNine(@TempDir Path scratch) throws Exception {
    try (Site site = new Site().withOwnCache().start("--no-worker")) {
      Reviews task = Reviews.create(site.organizer(), Reviews.OPEN);
      Client team = site.participant();
      long model =
          team.upload(task.submissions(), Map.of("model.zip", Reviews.model(scratch)))
              .as(SubmissionView.class)
              .id();
      var acknowledged = new ConcurrentLinkedQueue<SubmissionView>();

      // First the database dies with the server, then the server alone, which leaves it an orphan.
      for (boolean databaseToo : new boolean[] {true, false}) {
        int before = acknowledged.size();
        List<Thread> senders =
            IntStream.range(0, 4)
                .mapToObj(
                    _ -> Thread.startVirtualThread(() -> sendUntilItDies(team, task, acknowledged)))
                .toList();
        Site.await("uploads are flowing", () -> acknowledged.size() > before + 30);
        if (databaseToo) {
          site.processes().stream()
              .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
              .toList()
              .forEach(ProcessHandle::destroyForcibly);
        }
        site.server().destroyForcibly().waitFor();
        for (Thread sender : senders) {
          sender.join();
        }
        Site.await(
            "only an orphaned database is left",
            () ->
                site.processes().stream()
                    .allMatch(process ->
                        !databaseToo && process.info().command().orElse("").endsWith("postgres")));
        site.start();

        for (SubmissionView run : acknowledged) {
          // A better run may have come after it.
          assertThat(team.submission(run.id()))
              .usingRecursiveComparison()
              .ignoringFields("standing.counts")
              .isEqualTo(run);
          assertThat(team.get("/submissions/" + run.id() + "/file").body())
              .isEqualTo(team.get("/submissions/" + run.id() + "/predictions.csv").body());
        }
        Site.await(
            "the queued model is scored",
            () -> team.get("/submissions/" + model).as(SubmissionView.class).scores() != null);
      }

      Site.Ran second = site.run("serve", "--port", Site.freePort());
      assertThat(second.status()).isEqualTo(1);
      assertThat(second.err()).contains("Another Holdout is using").hasLineCount(1);
      assertThat(team.get("/tasks").status()).as("the first is unharmed").isEqualTo(200);

      assertThat(site.processes()).hasSizeGreaterThanOrEqualTo(3);
      site.server().destroy();
      site.server().waitFor();
      assertThat(site.processes()).isEmpty();
      assertThat(site.console()).endsWith("(Ctrl-C stops it)\n");
    }
  }

  private static void sendUntilItDies(
      Client team, Reviews task, ConcurrentLinkedQueue<SubmissionView> acknowledged) {
    try {
      for (int sent = 0; sent < 5_000; sent++) {
        Client.Answer answer =
            team.submit(task.submissions(), Reviews.run(acknowledged.size() % 300));
        if (answer.status() == 201) {
          acknowledged.add(answer.as(SubmissionView.class));
        }
      }
    } catch (Exception expected) {
      // The server is gone, and whatever was in flight was never acknowledged.
    }
  }

  @Test
  void theDatabaseIsDurableAndClosedToStrangers() throws Exception {
    Site site = Site.shared();

    assertThat(
            site.sql(
                "select setting from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes')"))
        .containsExactly("on", "on", "on");
    assertThat(site.sql("show listen_addresses")).containsExactly("127.0.0.1");
    assertThat(
            site.sql(
                "select rolsuper or rolcreaterole or rolcreatedb from pg_roles where rolname = current_user"))
        .containsExactly("f");
    assertThatThrownBy(() -> site.database("postgres", "postgres"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("password");
    for (Path secret :
        List.of(
            site.data.adminToken(),
            site.data.workerToken(),
            site.data.databasePassword(),
            site.data.applicationPassword())) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void theServersOnlyListenerIsItsPortAndItTalksOnlyToThisMachine() throws Exception {
    Site site = Site.shared();
    Path process = Path.of("/proc", "" + site.server().pid());
    var inodes = new ArrayList<String>();
    try (var descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        inodes.add(target(descriptor).replaceAll("socket:\\[(\\d+)]", "$1"));
      }
    }
    var sockets = new ArrayList<String[]>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      if (Files.exists(process.resolve("net/" + table))) {
        Files.readAllLines(process.resolve("net/" + table)).stream()
            .map(line -> line.strip().split("\\s+"))
            .filter(fields -> inodes.contains(fields[9]))
            .forEach(sockets::add);
      }
    }

    // The kernel writes 127.0.0.1 as 0100007F, and the listening state as 0A.
    assertThat(sockets).allMatch(fields -> fields[1].contains("0100007F:"));
    assertThat(sockets.stream().filter(fields -> fields[3].equals("0A")).map(fields -> fields[1]))
        .singleElement()
        .asString()
        .endsWith(":%04X".formatted(site.port));
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  @Test
  void aTakenPortIsOneClearMessage() throws Exception {
    try (var site = new Site();
        var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Site.Ran ran = site.run("serve", "--port", taken.getLocalPort());

      assertThat(ran.status()).isEqualTo(1);
      assertThat(ran.err())
          .contains("Cannot listen on port " + taken.getLocalPort(), "--port")
          .hasLineCount(1);
    }
  }

  @Test
  void aFailedDeploymentIsOneClearMessageAndLeavesNothingRunning() throws Exception {
    try (var site = new Site().withOwnCache()) {
      try (FileSystem war = FileSystems.newFileSystem(site.war)) {
        Files.writeString(war.getPath("WEB-INF/web.xml"), "<broken");
      }
      Site.Ran ran = site.run("serve", "--port", site.port);

      assertThat(ran.status()).isEqualTo(1);
      assertThat(ran.err()).contains("failed to deploy", "server.log").hasLineCount(1);
      assertThat(site.processes()).isEmpty();
    }
  }
}
