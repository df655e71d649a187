package org.holdout.formats;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.holdout.scoring.LabelSet;
import org.jspecify.annotations.Nullable;

/**
 * The items of one gold file.
 *
 * @param layout how the file was read, in words
 * @param numbered whether the ids are just row numbers, since the file has none
 * @param textsFrom where the texts were joined from, if they were
 */
record BundleGold(
    String file,
    String layout,
    LabelledItems items,
    boolean numbered,
    @Nullable String textsFrom,
    boolean secretTexts) {
  int size() {
    return items.ids().size();
  }

  boolean hasTexts() {
    return items.texts().stream().anyMatch(text -> !text.isBlank());
  }

  Set<String> labels() {
    return items.labels().stream().distinct().map(BundleGold::spelling).collect(Collectors.toSet());
  }

  private static String spelling(String label) {
    return LabelSet.spelling(LabelLookup.plain(label));
  }

  /** A small split may lack a class. */
  boolean hasLabelsOf(BundleGold other) {
    return labels().containsAll(other.labels()) || other.labels().containsAll(labels());
  }

  boolean isSameAs(BundleGold other) {
    return items.ids().equals(other.items.ids()) && items.labels().equals(other.items.labels());
  }

  /**
   * By text, or else by id. Unrelated files number their rows alike, so the labels must then agree
   * too.
   */
  boolean sharesItemsWith(BundleGold other) {
    long shared = 0;
    if (hasTexts() && other.hasTexts()) {
      Set<String> texts = other.looseTexts().collect(Collectors.toSet());
      shared = looseTexts().filter(texts::contains).count();
    } else {
      Ids ids = Ids.of(other.items.ids());
      for (int item = 0; item < size(); item++) {
        int same = ids.find(items.ids().get(item));
        if (same != HashChains.NONE) {
          if (!spelling(items.labels().get(item))
              .equals(spelling(other.items.labels().get(same)))) {
            return false;
          }
          shared++;
        }
      }
    }
    return SharedItems.areMany(shared, size(), other.size());
  }

  private Stream<String> looseTexts() {
    return items.texts().stream().filter(text -> !text.isBlank()).map(SharedItems::loose);
  }

  BundleGold withTexts(Texts texts, @Nullable String from, boolean secret) {
    var joined =
        new LabelledItems(
            file,
            texts.ids(),
            texts.texts(),
            WrittenLabels.of(items.labels()),
            Longs.of(LongStream.of(items.lines())),
            null,
            items.publicPart(),
            items.ignoredIds());
    return new BundleGold(file, layout, joined, numbered, from, secret);
  }

  /** Writes a table whose columns leave nothing to be worked out. */
  void write(Path csv, boolean withTexts) throws IOException {
    BitSet publicPart = items.publicPart();
    try (CsvWriter out = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(csv)) {
      out.writeRecord(row("id", "text", "label", "Usage", withTexts, publicPart != null));
      for (int item = 0; item < size(); item++) {
        String usage = publicPart != null && publicPart.get(item) ? "Public" : "Private";
        out.writeRecord(
            row(
                items.ids().get(item),
                items.texts().get(item),
                items.labels().get(item),
                usage,
                withTexts,
                publicPart != null));
      }
      items
          .ignoredIds()
          .forEach(id -> out.writeRecord(row(id, "", "", "Ignored", withTexts, true)));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static List<String> row(
      String id, String text, String label, String usage, boolean withText, boolean withUsage) {
    var row = new ArrayList<>(withText ? List.of(id, text, label) : List.of(id, label));
    if (withUsage) {
      row.add(usage);
    }
    return row;
  }
}
