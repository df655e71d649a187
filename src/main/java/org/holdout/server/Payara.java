package org.holdout.server;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;

/** Payara Micro in this JVM, with one listening socket and no contact with any other host. */
public final class Payara {
  private Payara() {}

  /** The commands that Payara runs before it boots, here and in the in-container tests. */
  public static List<String> settings(String host) {
    String http = "network-config.protocols.protocol.http-listener.http.";
    return Stream.of(
            "network-config.network-listeners.network-listener.http-listener.address=" + host,
            "hazelcast-config-specific-configuration.enabled=false",
            "microprofile-metrics-configuration.enabled=false",
            http + "server-header=false",
            // Holdout sets its own framing policy.
            http + "xframe-options=false",
            // A proxy keeps idle connections for two minutes, and fails an upload on one that is
            // just closing.
            http + "timeout-seconds=180",
            http + "max-connections=-1",
            // So that Router gets to refuse it, which Payara does unsafely.
            http + "trace-enabled=true",
            // The default of 15 minutes would cut off a large model on a slow line.
            http + "request-timeout-seconds=-1")
        .map(setting -> "set configs.config.server-config." + setting)
        .toList();
  }

  /** Returns once Payara has booted, which it does even if the deployment failed. */
  static void start(DataFolder data, String host, int port, Path application, Path logging)
      throws IOException {
    Path preboot = Files.write(data.scratch().resolve("preboot.txt"), settings(host));
    // Never --nocluster: it overrides --nohazelcast and leaves Hazelcast listening.
    List<String> arguments =
        List.of(
            "--nohazelcast", "--disablephonehome",
            "--port", Integer.toString(port),
            "--prebootcommandfile", preboot.toString(),
            "--rootdir", data.scratch().resolve("payara").toString(),
            "--logproperties", logging.toString(),
            "--deploy", application.toString(),
            "--contextroot", "/");
    // Payara would put its own list of authorities in the JDK's place, and that is out of date.
    System.getProperties()
        .putIfAbsent(
            "javax.net.ssl.trustStore",
            Path.of(System.getProperty("java.home"), "lib/security/cacerts").toString());
    Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
    try {
      ClassLoader.getSystemClassLoader()
          .loadClass("fish.payara.micro.PayaraMicro")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments.toArray(String[]::new));
    } catch (InvocationTargetException e) {
      throw Refusal.unavailable("Payara did not start: " + e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Payara Micro is not on the system class path", e);
    }
  }
}
