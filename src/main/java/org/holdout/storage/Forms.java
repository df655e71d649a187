package org.holdout.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.fileupload2.core.DiskFileItem;
import org.apache.commons.fileupload2.core.DiskFileItemFactory;
import org.apache.commons.fileupload2.core.FileItemInput;
import org.apache.commons.fileupload2.core.FileItemInputIterator;
import org.apache.commons.fileupload2.core.FileUploadException;
import org.apache.commons.fileupload2.core.FileUploadSizeException;
import org.apache.commons.fileupload2.jakarta.servlet6.JakartaServletFileUpload;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.Strings;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;

/**
 * Receives a request's form, from a page or through the API. Files stream straight to the store's
 * scratch folder, where the container's own parser would spool them first and know no limits.
 */
@ApplicationScoped
public class Forms {
  private static final int FIELD_BYTES = 64 * 1024;

  @Inject FileStore store;
  @Inject Limits limits;
  @Inject Clock clock;

  /** Only a POST's body is read, since what a GET answers must depend on its address alone. */
  public static boolean isMultipart(HttpServletRequest request) {
    return request.getMethod().equals("POST")
        && Strings.CI.startsWith(request.getContentType(), "multipart/form-data");
  }

  /**
   * Waits for the last byte. Call it only once the sender is known, or anyone could fill the disk.
   */
  public ReceivedForm receive(HttpServletRequest request) throws IOException {
    var fields = new LinkedHashMap<String, List<String>>();
    request
        .getParameterMap()
        .forEach((name, values) -> fields.put(name, new ArrayList<>(List.of(values))));
    var files = new Uploads();
    try {
      if (isMultipart(request)) {
        readParts(request, fields, files);
      }
      return new ReceivedForm(fields, files, clock.instant());
    } catch (IOException | RuntimeException e) {
      files.close();
      throw e;
    }
  }

  private void readParts(
      HttpServletRequest request, Map<String, List<String>> fields, Uploads files)
      throws IOException {
    var parser = new JakartaServletFileUpload<DiskFileItem, DiskFileItemFactory>();
    parser.setHeaderCharset(UTF_8);
    parser.setMaxSize(limits.requestBytes());
    try {
      FileItemInputIterator parts = parser.getItemIterator(request);
      for (int count = 0; parts.hasNext(); count++) {
        if (count > limits.archiveEntries() + 100) {
          throw Refusal.tooLarge("The form has too many parts.");
        }
        FileItemInput part = parts.next();
        // Not part.getName(), which refuses names that the server's own locale could not store.
        String name = parser.getFileName(part.getHeaders());
        if (name == null) {
          byte[] value =
              capped(part.getInputStream(), FIELD_BYTES, "A field of the form").readAllBytes();
          fields
              .computeIfAbsent(part.getFieldName(), _ -> new ArrayList<>())
              .add(new String(value, UTF_8));
        } else if (!name.isEmpty()) {
          boolean table = name.matches("(?is).*\\.(csv|tsv|txt|jsonl?|xlsx)");
          long most = table ? limits.fileBytes() : limits.requestBytes();
          // A form with a field for each data file says so in the field's name, which becomes its
          // folder.
          String folder =
              Strings.CS.startsWith(part.getFieldName(), "data/") ? part.getFieldName() + "/" : "";
          files.add(store.receive(folder + name, capped(part.getInputStream(), most, "A table")));
        }
      }
    } catch (FileUploadSizeException e) {
      throw Refusal.tooLarge(
          "The upload is too large. A model may have %,d MB, and any other file %,d MB."
              .formatted(limits.modelBytes() / Limits.MB, limits.fileBytes() / Limits.MB));
    } catch (FileUploadException e) {
      throw Refusal.invalid(
          "The upload did not arrive whole, and nothing was stored. Send it again.");
    }
  }

  /** A stream that refuses to go on past this many bytes. */
  public static InputStream capped(InputStream content, long most, String what) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(content)
        .setMaxCount(most + 1)
        .setOnMaxCount((_, _) -> {
          throw Refusal.tooLarge(
              "%s may have at most %s.".formatted(what, FileUtils.byteCountToDisplaySize(most)));
        })
        .get();
  }
}
