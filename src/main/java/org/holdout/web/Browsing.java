package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.math.NumberUtils;

/** The part of a long list that the address asks for, by {@code q} and {@code page}. */
@Named
@RequestScoped
public class Browsing {
  /** {@code pages} is how many the whole list fills. */
  public record Part<T>(List<T> rows, int page, int pages) {}

  @Inject Visit visit;

  public String getSearch() {
    return Objects.toString(visit.parameter("q"), "").strip();
  }

  /** From 1. */
  public int getPage() {
    return Math.max(1, NumberUtils.toInt(visit.parameter("page")));
  }

  /** Of another page of the same search, but for its number. */
  public String getAddress() {
    return "?q=" + URLEncoder.encode(getSearch(), UTF_8) + "&page=";
  }

  /** Whether every word of the search is somewhere in these. */
  boolean finds(String... texts) {
    String all = String.join(" ", texts);
    return Stream.of(StringUtils.split(getSearch()))
        .allMatch(word -> Strings.CI.contains(all, word));
  }

  /** The last page, if the list has become too short for the one that is asked for. */
  <T> Part<T> part(List<T> all, int size) {
    int pages = Math.ceilDiv(all.size(), size);
    int page = Math.clamp(pages, 1, getPage());
    return new Part<>(all.stream().skip((page - 1L) * size).limit(size).toList(), page, pages);
  }
}
