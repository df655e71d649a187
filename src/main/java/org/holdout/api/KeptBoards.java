package org.holdout.api;

import jakarta.inject.Inject;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.holdout.accounts.Caller;
import org.holdout.leaderboards.Answers;

/**
 * Sends a visitor the board that {@link TrackRoutes} has kept. Jersey's routing alone would halve
 * the rate.
 */
public class KeptBoards extends HttpFilter {
  private static final long serialVersionUID = 1L;
  private static final Pattern BOARD =
      Pattern.compile("/api/v1/tasks/([\\w-]+)/tracks/[^/]+/leaderboard");

  @Inject transient Answers answers;

  static String address(HttpServletRequest request) {
    return request.getRequestURI() + "?" + request.getQueryString();
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Matcher board = BOARD.matcher(request.getRequestURI());
    Optional<Answers.Answer> kept =
        request.getMethod().equals("GET")
                && request.getHeader(HttpHeaders.AUTHORIZATION) == null
                && board.matches()
            ? current(address(request), board.group(1))
            : Optional.empty();
    if (kept.isPresent()) {
      kept.get().send(Caller.VISITOR, "application/json;charset=UTF-8", request, response);
    } else {
      chain.doFilter(request, response);
    }
  }

  private Optional<Answers.Answer> current(String address, String task) {
    try {
      return answers.current(Caller.VISITOR, address, task);
    } catch (RuntimeException noDatabase) {
      // The route meets the same failure, and explains it.
      return Optional.empty();
    }
  }
}
