package org.holdout.leaderboards;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.holdout.accounts.Caller;
import org.holdout.storage.Derived;
import org.holdout.storage.Sending;
import org.holdout.tasks.Revisions;
import org.jspecify.annotations.Nullable;

/** The bytes that a reader was last sent for an address, until what they show changes. */
@ApplicationScoped
public class Answers {
  /**
   * Its tag is a hash of the body, so it is the same on every node and tells of no hidden change.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Answer(byte[] body, String tag) {
    /** Or a 304, if the request names it. */
    public void send(
        Caller reader, String type, HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.setHeader("ETag", tag);
      response.setHeader("Cache-Control", cacheControl(reader));
      if (isAmong(request.getHeader("If-None-Match"))) {
        response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
      } else {
        response.setContentType(type);
        response.setContentLength(body.length);
        writeTo(response.getOutputStream());
      }
    }

    public void writeTo(OutputStream out) throws IOException {
      Sending.inPieces(out).write(body);
    }

    /** Whether this If-None-Match header names it. A proxy that compresses makes tags weak. */
    public boolean isAmong(@Nullable String tags) {
      return tags != null && (tags.contains(tag) || tags.equals("*"));
    }
  }

  private record Key(Caller reader, String address) {}

  private final Derived<Key, Answer> kept = new Derived<>(answer -> answer.body.length / 1024);

  @Inject Revisions revisions;

  /**
   * The one that is kept, or else a new one.
   *
   * @param address with all of the request that the answer depends on
   * @param task what it is about, or null for all tasks
   * @param polled whether the reader will ask again at once, and so can do with a moment's delay
   */
  public Answer get(
      Caller reader,
      String address,
      @Nullable String task,
      boolean polled,
      Supplier<byte[]> render) {
    var key = new Key(reader, address);
    Optional<Answer> recent = polled ? kept.recent(key) : Optional.empty();
    return recent.isPresent()
        ? recent.get()
        : kept.get(
            key,
            () -> task == null ? revisions.ofAll() : revisions.of(task),
            () -> {
              byte[] body = render.get();
              return new Answer(body, '"' + DigestUtils.sha256Hex(body).substring(0, 32) + '"');
            });
  }

  /**
   * A visitor's copy may be stored, and is checked on each use. Anyone else's may hold hidden
   * scores.
   */
  public static String cacheControl(Caller reader) {
    return reader.signedIn() ? "no-store" : "no-cache";
  }

  public Optional<Answer> current(Caller reader, String address, String task) {
    return kept.current(new Key(reader, address), () -> revisions.of(task));
  }
}
