package org.holdout.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.holdout.protocol.Json;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Remedy;
import org.holdout.storage.Forms;
import org.holdout.storage.Sending;

/** Reads and writes the protocol's records in the dialect that the commands use too. */
@Produces({MediaType.APPLICATION_JSON, Problems.MEDIA_TYPE})
public class JsonBodies implements MessageBodyWriter<Record> {
  /** Enough for any request but a worker's predictions. */
  static final int SMALL = 64 * 1024;

  static Remedy remedy(InputStream body) throws IOException {
    return read(body, Remedy.class, SMALL);
  }

  /** Routes call this once they know who is calling, so a stranger's body is never read. */
  static <T> T read(InputStream body, Class<T> type, long mostBytes) throws IOException {
    byte[] bytes = Forms.capped(body, mostBytes, "The body").readAllBytes();
    try {
      return Json.read(bytes.length == 0 ? "{}" : new String(bytes, UTF_8), type);
    } catch (RuntimeException e) {
      throw Refusal.invalid("The body is not the JSON that this route takes: " + e.getMessage());
    }
  }

  @Override
  public boolean isWriteable(
      Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
    return true;
  }

  @Override
  public void writeTo(
      Record value,
      Class<?> type,
      Type generic,
      Annotation[] annotations,
      MediaType media,
      MultivaluedMap<String, Object> headers,
      OutputStream out)
      throws IOException {
    Sending.inPieces(out).write(Json.write(value).getBytes(UTF_8));
  }
}
