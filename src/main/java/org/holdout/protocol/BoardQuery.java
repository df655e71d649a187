package org.holdout.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which view of a track's board is wanted. Whatever is absent is the default.
 *
 * @param label a class, to order by its F1 in place of a metric
 * @param edition a number, or {@link #LIVE}
 * @param page from 1, or 0 for all rows
 */
public record BoardQuery(
    @Nullable String phase,
    @Nullable String metric,
    @Nullable String label,
    @Nullable String edition,
    boolean everyRun,
    @Nullable Only only,
    int page) {
  /** Asks for the board as it would be published now, which only organizers may. */
  public static final String LIVE = "live";

  public static final int PAGE_SIZE = 100;

  private static final String CLASS = "f1:";

  /** Rows that are left out keep their ranks. */
  public enum Only {
    TEAMS,
    BASELINES,
    MODELS
  }

  public static BoardQuery whole(@Nullable String phase) {
    return new BoardQuery(phase, null, null, null, false, null, 0);
  }

  /** From the parameters of a page, a route or a command. An empty one is absent. */
  public static BoardQuery of(Function<String, @Nullable String> parameters) {
    Function<String, @Nullable String> given =
        name -> StringUtils.defaultIfEmpty(parameters.apply(name), null);
    String order = given.apply("metric");
    boolean byClass = order != null && order.startsWith(CLASS);
    String page = given.apply("page");
    if (page != null && !page.matches("[1-9]\\d{0,5}")) {
      throw Refusal.invalid("The page is a number from 1, not '%s'.".formatted(page));
    }
    List<String> filters = Stream.of(Only.values()).map(Json::word).toList();
    int only = choice("filter", given.apply("only"), filters);
    return new BoardQuery(
        given.apply("phase"),
        byClass ? null : order,
        byClass ? StringUtils.substringAfter(order, CLASS) : null,
        given.apply("edition"),
        choice("choice of runs", given.apply("runs"), List.of("all", "counting")) == 0,
        only < 0 ? null : Only.values()[only],
        page == null ? 0 : Integer.parseInt(page));
  }

  private static int choice(String kind, @Nullable String word, List<String> known) {
    if (word != null && !known.contains(word)) {
      throw Refusal.noSuch(kind, word, known);
    }
    return word == null ? -1 : known.indexOf(word);
  }

  /** The value of {@code metric} that orders by a class. */
  public static String orderBy(String label) {
    return CLASS + label;
  }

  /** With one parameter replaced or, by an empty value, removed. */
  public BoardQuery with(String name, String value) {
    Map<String, String> parameters = parameters();
    parameters.put(name, value);
    return of(parameters::get);
  }

  /** As the end of an address: empty, or from its question mark. */
  public String encoded() {
    var joined = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters().forEach((name, value) -> joined.add(name + "=" + URLEncoder.encode(value, UTF_8)));
    return joined.toString();
  }

  private Map<String, String> parameters() {
    var all = new LinkedHashMap<String, String>();
    all.put("phase", Objects.toString(phase, ""));
    all.put("metric", label == null ? Objects.toString(metric, "") : orderBy(label));
    all.put("edition", Objects.toString(edition, ""));
    all.put("runs", everyRun ? "all" : "");
    all.put("only", only == null ? "" : Json.word(only));
    all.put("page", page == 0 ? "" : Integer.toString(page));
    all.values().removeIf(String::isEmpty);
    return all;
  }
}
