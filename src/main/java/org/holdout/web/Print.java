package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.holdout.formats.BoardTable;
import org.holdout.protocol.Cited;
import org.holdout.protocol.Json;
import org.holdout.protocol.TaskView;
import org.holdout.protocol.Times;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Scores;

/** How the pages print values. */
@Named
@ApplicationScoped
public class Print {
  private final Parser parser = Parser.builder().build();

  /** An organizer's HTML stays text, and their links cannot be scripts. */
  private final HtmlRenderer renderer =
      HtmlRenderer.builder().escapeHtml(true).sanitizeUrls(true).build();

  public String markdown(String text) {
    return renderer.render(parser.parse(text));
  }

  public String time(Instant instant) {
    return Times.printed(instant);
  }

  public String zoned(Instant instant, String zone) {
    return Times.printed(instant, zone);
  }

  public List<String> getZones() {
    return Stream.concat(
            Stream.of(Times.AOE, "UTC"),
            ZoneId.getAvailableZoneIds().stream()
                .filter(zone -> zone.matches("(A|Europe|Indian|Pacific)\\w*/.*"))
                .sorted())
        .toList();
  }

  public String getPending() {
    return BoardTable.PENDING;
  }

  public List<String> getMetrics() {
    return Stream.of(Metric.values()).map(Metric::key).toList();
  }

  /** The positions in a list of this size. */
  public List<Integer> upTo(int size) {
    return IntStream.range(0, size).boxed().toList();
  }

  public String score(double fraction) {
    return Scores.printed(fraction, Scores.DECIMALS);
  }

  public String number(long number) {
    return String.format(Locale.ENGLISH, "%,d", number);
  }

  public String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public String percent(double share) {
    return String.format(Locale.ENGLISH, "%.1f%%", 100 * share);
  }

  public String decimal(double value, int decimals) {
    return Scores.printed(value, decimals);
  }

  public String list(List<String> names) {
    return String.join(", ", names);
  }

  /** With its aliases, as in "-1 (negative)". */
  public String label(TaskView.Track track, String label) {
    List<String> aliases =
        track.aliases().keySet().stream()
            .filter(alias -> label.equals(track.aliases().get(alias)))
            .toList();
    return aliases.isEmpty() ? label : "%s (%s)".formatted(label, list(aliases));
  }

  public String perClass(Cited cited) {
    return list(
        cited.figures().stream()
            .filter(figure -> figure.label() != null)
            .map(figure -> figure.title() + " " + figure.printed())
            .toList());
  }

  public List<ResultTable> tables(List<Cited> results) {
    return ResultTable.of(results);
  }

  public String word(Enum<?> constant) {
    return Json.word(constant);
  }

  /** To three decimals, which is as far as 10,000 resamples settle them. */
  public String ends(Interval interval) {
    return Scores.printed(interval.low(), 3) + "–" + Scores.printed(interval.high(), 3);
  }

  public String signed(double difference) {
    return String.format(Locale.ROOT, "%+.4f", difference);
  }

  /** As a value in an address. */
  public String encoded(String value) {
    return URLEncoder.encode(value, UTF_8);
  }
}
