package org.holdout.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.holdout.protocol.AccountSettings.Security;

/** Takes one connection on loopback. Unlike GreenMail it knows STARTTLS, and can misbehave. */
final class ScriptedSmtp implements AutoCloseable {
  final List<String> inTheClear = new CopyOnWriteArrayList<>();
  final List<String> encrypted = new CopyOnWriteArrayList<>();
  volatile String answerToRecipient = "250 OK";
  volatile Duration pauseAfterMail = Duration.ZERO;

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final SSLContext tls;
  private Socket socket;
  private BufferedReader lines;

  ScriptedSmtp(Security security, SSLContext tls) throws IOException {
    this.tls = tls;
    Thread.startVirtualThread(() -> {
      try (Socket accepted = listener.accept()) {
        // It ends without a goodbye, by resetting the connection.
        accepted.setSoLinger(true, 0);
        use(accepted, security == Security.TLS);
        converse();
      } catch (IOException | InterruptedException e) {
        // The client has broken off, which the test sees on its side.
      }
    });
  }

  int port() {
    return listener.getLocalPort();
  }

  private void use(Socket plain, boolean encrypt) throws IOException {
    socket = encrypt ? tls.getSocketFactory().createSocket(plain, null, false) : plain;
    lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }

  private void converse() throws IOException, InterruptedException {
    say("220 Ready");
    for (String line = hear(); !line.equals("QUIT"); line = hear()) {
      switch (line.substring(0, 4)) {
        case "EHLO" -> say("250-Hello\r\n250-STARTTLS\r\n250 AUTH PLAIN");
        case "STAR" -> {
          say("220 Go on");
          use(socket, true);
        }
        case "AUTH" -> say("235 Welcome");
        case "RCPT" -> say(answerToRecipient);
        case "DATA" -> {
          say("354 Go on");
          while (!hear().equals(".")) {
            // The text is kept with the commands.
          }
          Thread.sleep(pauseAfterMail);
          say("250 Queued");
        }
        default -> say("250 OK");
      }
    }
  }

  private String hear() throws IOException {
    String line = lines.readLine();
    if (line == null) {
      throw new EOFException();
    }
    (socket instanceof SSLSocket ? encrypted : inTheClear).add(line);
    return line;
  }

  private void say(String answer) throws IOException {
    socket.getOutputStream().write((answer + "\r\n").getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
