package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.holdout.protocol.Problem;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Says why the server failed, without the database or Faces, either of which may be what did. */
final class FailurePage {
  private FailurePage() {}

  static void send(Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Document page;
    try (InputStream html =
        request.getServletContext().getResourceAsStream("/WEB-INF/failure.html")) {
      page = Jsoup.parse(html, UTF_8.name(), "");
    }
    page.expectFirst("h1").text(problem.title());
    page.expectFirst(".lead").text(problem.detail());
    response.reset();
    BrowserRules.protect(response);
    response.setStatus(problem.status());
    response.setContentType("text/html;charset=UTF-8");
    response.getWriter().write(page.outerHtml());
  }
}
