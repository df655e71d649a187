package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Takes the page that Faces writes, and sends none of it. */
final class RecordedResponse extends HttpServletResponseWrapper {
  private final StringWriter page = new StringWriter();
  private final PrintWriter writer = new PrintWriter(page);

  RecordedResponse(HttpServletResponse response) {
    super(response);
  }

  @Override
  public PrintWriter getWriter() {
    return writer;
  }

  @Override
  public void flushBuffer() {}

  byte[] body() {
    return page.toString().getBytes(UTF_8);
  }
}
