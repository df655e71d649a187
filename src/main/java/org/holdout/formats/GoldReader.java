package org.holdout.formats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.holdout.protocol.Refusal;

/** Reads a file as gold: a table, perhaps with comments, one label a line, or one-hot rows. */
record GoldReader(BundleFiles bundle) {
  private static final Pattern BETWEEN_NUMBERS = Pattern.compile("[\\s,;]+");
  private static final Pattern ZERO_OR_ONE = Pattern.compile("[01](\\.0*)?(e\\+00)?");

  /** Among this many items, classes recur. */
  private static final int MANY_ITEMS = 20;

  /** Refuses a file that is not gold. Class names are looked for in the {@code neighbours}. */
  BundleGold read(BundleFiles.File file, List<BundleFiles.File> neighbours) throws IOException {
    List<String> lines = bundle.lines(file);
    List<String> filled = lines.stream().filter(line -> !line.isBlank()).toList();
    BundleGold gold =
        !filled.isEmpty() && filled.stream().allMatch(GoldReader::isZerosAndOnes)
            ? oneHot(file, lines, neighbours)
            : table(file, lines);
    List<String> labels = LabelledItems.labelsOf(List.of(gold.items()), bundle.limits()).names();
    if (labels.size() > (gold.size() < MANY_ITEMS ? gold.size() - 1 : gold.size() / 2)
        || new Column(0, "", Heading.LABEL, labels).hasFractions()) {
      throw Refusal.invalid(
          "Its values, such as %s, do not look like classes."
              .formatted(Phrases.quote(labels.getFirst())));
    }
    return gold;
  }

  private static boolean isZerosAndOnes(String line) {
    String[] cells = BETWEEN_NUMBERS.split(line.strip(), -1);
    return cells.length > 1 && Arrays.stream(cells).allMatch(ZERO_OR_ONE.asMatchPredicate());
  }

  private BundleGold oneHot(
      BundleFiles.File file, List<String> lines, List<BundleFiles.File> neighbours)
      throws IOException {
    long[] numbers =
        IntStream.range(0, lines.size())
            .filter(i -> !lines.get(i).isBlank())
            .mapToLong(i -> i + 1L)
            .toArray();
    int width = BETWEEN_NUMBERS.split(lines.get((int) numbers[0] - 1).strip(), -1).length;
    var lists = new LinkedHashMap<List<String>, String>();
    for (BundleFiles.File other : neighbours) {
      if (other.fileName().matches("(?i).*(label|class|categor).*")
          && !other.equals(file)
          && Files.size(other.path()) <= bundle.limits().fieldBytes()) {
        List<String> names = classNames(other);
        if (names.size() == width && Set.copyOf(names).size() == width) {
          lists.putIfAbsent(names, other.name());
        }
      }
    }
    List<String> names = lists.size() == 1 ? lists.firstEntry().getKey() : numbers(width);
    var labels = new ArrayList<String>();
    for (long number : numbers) {
      String[] cells = BETWEEN_NUMBERS.split(lines.get((int) number - 1).strip(), -1);
      int[] ones = IntStream.range(0, cells.length).filter(i -> cells[i].startsWith("1")).toArray();
      if (ones.length != 1 || cells.length != width) {
        throw Refusal.invalid(
            "Line %d does not mark exactly one of %d classes.".formatted(number, width));
      }
      labels.add(names.get(ones[0]));
    }
    String layout =
        lists.size() == 1
            ? "one-hot rows, with the class names of "
                + Phrases.quote(lists.firstEntry().getValue())
            : "one-hot rows, whose classes are numbered from 0 since no one file names them";
    var items =
        new LabelledItems(
            file.name(),
            numbers(labels.size()),
            Collections.nCopies(labels.size(), ""),
            labels,
            numbers);
    return new BundleGold(file.name(), layout, items, true, null, false);
  }

  private List<String> classNames(BundleFiles.File file) throws IOException {
    try {
      return bundle.lines(file).stream()
          .map(String::strip)
          .filter(name -> !name.isEmpty())
          .toList();
    } catch (Refusal notText) {
      return List.of();
    }
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toList();
  }

  private BundleGold table(BundleFiles.File file, List<String> lines) throws IOException {
    List<String> kept = withoutComments(lines);
    Path path = kept.equals(lines) ? file.path() : Files.write(bundle.newFile(), kept);
    LabelledItems items = new DatasetReader(bundle.limits()).read(path, file.name(), Columns.AUTO);
    GoldColumns columns =
        Table.read(path, file.name(), bundle.limits(), table -> GoldColumns.of(table, items));
    return new BundleGold(
        file.name(),
        columns.words() + (kept.equals(lines) ? "" : ", without the # comments"),
        items,
        !columns.hasIds(),
        null,
        false);
  }

  /**
   * Comments become blank lines, so that faults keep their line numbers. A line that starts with #
   * and has the shape of a row is a row, since a text may start with a hashtag.
   */
  private static List<String> withoutComments(List<String> lines) {
    List<String> rows =
        lines.stream().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
    boolean tabbed = rows.stream().allMatch(row -> row.contains("\t"));
    Set<String> lastCells = rows.stream().map(row -> lastCell(row)).collect(Collectors.toSet());
    var kept = new ArrayList<String>();
    boolean atTop = true;
    for (String line : lines) {
      boolean comment =
          tabbed
              ? line.startsWith("#")
                  && (!line.contains("\t") || (atTop && !lastCells.contains(lastCell(line))))
              : atTop && line.matches("#+( .*)?");
      atTop &= comment || line.isBlank();
      kept.add(comment ? "" : line);
    }
    return kept;
  }

  private static String lastCell(String line) {
    return line.substring(line.lastIndexOf('\t') + 1).strip();
  }
}
