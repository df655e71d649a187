package org.holdout.formats;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A bundle's dates, with the time and offset that were written, which Codabench itself drops. */
final class BundleTimes {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:(?<year>\\d{4})[-/])?(?<month>\\d\\d?)[-/](?<day>\\d\\d?)(?:[-/](?<yearLast>\\d{4}))?"
              + "(?:(?:T| +)(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
              + " *(?:Z|UTC|GMT)?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)?)?",
          Pattern.CASE_INSENSITIVE);
  private static final String EXPECTED =
      "a date such as 2027-01-30, 1-30-2027 or 2027-01-30 23:59:59-12:00";

  private BundleTimes() {}

  static OffsetDateTime read(YamlValue time, BundleNotes notes) {
    Matcher parts = FORM.matcher(time.text());
    if (!parts.matches() || (parts.group("year") == null) == (parts.group("yearLast") == null)) {
      throw time.mustBe(EXPECTED);
    }
    boolean monthFirst = parts.group("year") == null;
    if (monthFirst) {
      notes.confirm("Dates with the year last were read month first, as Codabench reads them.");
    }
    String hour = parts.group("hour");
    String offset = parts.group("offset");
    if (hour == null) {
      notes.confirm(
          "A date without a time is 00:00 UTC, so a phase that ends on it excludes that day.");
    }
    try {
      return OffsetDateTime.of(
          LocalDate.of(
              Integer.parseInt(parts.group(monthFirst ? "yearLast" : "year")),
              Integer.parseInt(parts.group("month")),
              Integer.parseInt(parts.group("day"))),
          hour == null
              ? LocalTime.MIDNIGHT
              : LocalTime.parse(StringUtils.leftPad(hour, 2, '0') + parts.group("rest")),
          offset == null
              ? ZoneOffset.UTC
              : ZoneOffset.of(offset.replaceFirst("(?<=[-+])(?=\\d:)", "0")));
    } catch (DateTimeException e) {
      throw time.mustBe(EXPECTED);
    }
  }

  static OffsetDateTime end(YamlValue time, OffsetDateTime start, BundleNotes notes) {
    OffsetDateTime end = read(time, notes);
    if (!end.isAfter(start)) {
      throw time.mustBe("after the phase's start, " + written(start));
    }
    return end;
  }

  static String written(OffsetDateTime time) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
  }
}
