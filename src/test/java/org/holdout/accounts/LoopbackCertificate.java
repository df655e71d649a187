package org.holdout.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate with its key, in a file that also serves as a trust store. */
public record LoopbackCertificate(Path file) {
  public static final String PASSWORD = "changeit";

  /** {@code name} is as keytool takes it, such as {@code ip:127.0.0.1}. */
  public static LoopbackCertificate of(String name, Path folder) throws Exception {
    Path file = Files.createTempDirectory(folder, "certificate").resolve("keys.p12");
    var command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=test -ext san=%s -storepass %s"
                .formatted(name, PASSWORD)
                .split(" ")));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(output).isZero();
    return new LoopbackCertificate(file);
  }

  /** Shows this certificate, and trusts it alone. */
  public SSLContext context() throws Exception {
    var store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    var context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
