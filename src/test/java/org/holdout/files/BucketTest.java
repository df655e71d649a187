package org.holdout.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.holdout.protocol.Variables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers of Amazon S3 that SeaweedFS, in ClusterIT, never gives. */
class BucketTest {
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile int status = 200;
  private volatile List<String> answers = List.of();
  private HttpServer server;
  private Store store;

  @BeforeEach
  void start(@TempDir Path scratch) throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              try (exchange) {
                String answer = answers.get(Math.min(asked.size(), answers.size() - 1));
                asked.add(exchange.getRequestURI().toString());
                exchange.getResponseHeaders().set("Location", "/elsewhere");
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
              }
            });
    server.start();
    var settings =
        Map.of(
            "HOLDOUT_S3_ENDPOINT",
            "http://127.0.0.1:" + server.getAddress().getPort(),
            "HOLDOUT_S3_BUCKET",
            "site",
            "HOLDOUT_S3_ACCESS_KEY",
            "key",
            "HOLDOUT_S3_SECRET_KEY",
            "secret");
    store =
        Bucket.of(new Variables(property -> settings.get(Variables.variable(property))), scratch)
            .orElseThrow();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "404, NoSuchBucket",
    "403, AccessDenied",
    "301, PermanentRedirect",
    "307, TemporaryRedirect"
  })
  void aRefusalIsNamedAndIsNeitherALostFileNorFollowed(int refusal, String code) {
    status = refusal;
    answers = List.of("<?xml version='1.0'?>\n<Error><Code>" + code + "</Code></Error>");
    assertThatThrownBy(() -> store.open("file"))
        .isInstanceOf(Unreachable.class)
        .hasMessageContaining(code)
        .hasMessageNotContaining("\n");
    assertThat(asked).containsOnly("/site/file");
  }

  @Test
  void aMissingKeyIsALostFile() {
    status = 404;
    answers = List.of("<Error><Code>NoSuchKey</Code></Error>");
    assertThatThrownBy(() -> store.open("file")).isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void aListingGoesOnPastAnEmptyPage() throws IOException {
    answers =
        List.of(
            "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>a+b=</NextContinuationToken></ListBucketResult>",
            """
            <ListBucketResult><IsTruncated>false</IsTruncated>
            <Contents><Key>file</Key><LastModified>2020-01-01T00:00:00.000Z</LastModified></Contents>
            </ListBucketResult>
            """);
    var files = new ArrayList<Store.Listed>();
    store.list(files::addAll);
    assertThat(files).extracting(Store.Listed::name).containsExactly("file");
    assertThat(asked.getLast()).endsWith("continuation-token=a%2Bb%3D");
  }

  @ParameterizedTest
  @CsvSource({
    "https://s3.example.org:443/, https://s3.example.org",
    "http://[::1]:80, http://[::1]",
    "http://s3.example.org:443, http://s3.example.org:443",
    "http://s3.example.org:8080, http://s3.example.org:8080"
  })
  void aDefaultPortIsNotSigned(String endpoint, String signed) {
    assertThat(Bucket.withoutDefaultPort(endpoint)).isEqualTo(signed);
  }
}
