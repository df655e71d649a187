import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A generated gold file. At about 90 bytes a row, five million rows fit the limit of 500 MB. */
final class Split {
  record Predictions(Path file, double accuracy) {}

  /** Five classes, about as unbalanced as the Tamil split's. */
  private static final List<String> LABELS =
      Stream.of(
              Collections.nCopies(11, "Positive"),
              Collections.nCopies(3, "Negative"),
              Collections.nCopies(3, "unknown_state"),
              Collections.nCopies(2, "Mixed_feelings"),
              Collections.nCopies(1, "not-Tamil"))
          .flatMap(List::stream)
          .toList();

  private static final List<String> ROMAN =
      List.of(
          """
          padam semma mass vera level thalaiva mokka irukku illa romba nalla trailer waiting bgm
          super movie bro, fans like pannunga Vijay yaar bahut accha nahi hai kya the is of and
          best worst scene story acting don't 100 2.0 !!! ... #blockbuster @friend 👍 😂 ❤️
          """
              .split("\\s"));

  private static final List<String> NATIVE =
      List.of(
          """
          படம் அருமை வெற்றி நல்ல கதை இசை வாழ்த்துக்கள் இல்லை
          സിനിമ കൊള്ളാം ಚಿತ್ರ ಸೂಪರ್ फिल्म बहुत छान नाही
          """
              .split("\\s"));

  final int rows;
  final Path gold;
  private final Random random;
  private final List<String> labels = new ArrayList<>();

  Split(int rows, Path folder, Random random) throws IOException {
    this.rows = rows;
    this.random = random;
    gold = folder.resolve("gold.tsv");
    try (var out = Files.newBufferedWriter(gold)) {
      out.write("id\ttext\tlabel\n");
      for (int row = 0; row < rows; row++) {
        labels.add(any(LABELS));
        out.write(id(row) + "\t" + text() + "\t" + labels.getLast() + "\n");
      }
    }
  }

  /** Writes new predictions, about three in four of them right, in a new order. */
  Predictions predict() throws IOException {
    var order = new ArrayList<>(IntStream.range(0, rows).boxed().toList());
    Collections.shuffle(order, random);
    Path file = gold.resolveSibling("predictions.tsv");
    int right = 0;
    try (var out = Files.newBufferedWriter(file)) {
      out.write("id\tlabel\n");
      for (int row : order) {
        String label = random.nextDouble() < 0.6 ? labels.get(row) : any(LABELS);
        right += label.equals(labels.get(row)) ? 1 : 0;
        out.write(id(row) + "\t" + label + "\n");
      }
    }
    return new Predictions(file, (double) right / rows);
  }

  /** The gold with one of its negative items made positive. */
  Path corrected() throws IOException {
    Path file = gold.resolveSibling("corrected.tsv");
    return Files.writeString(file, Files.readString(gold).replaceFirst("\tNegative\n", "\tPositive\n"));
  }

  private static String id(int row) {
    return "Tam_" + (row + 1);
  }

  /** Two comments in three are romanized throughout, and the others switch scripts. */
  private String text() {
    boolean mixed = random.nextInt(3) == 0;
    var words = new ArrayList<String>();
    for (int left = random.nextInt(3, 15); left > 0; left--) {
      words.add(any(mixed && random.nextBoolean() ? NATIVE : ROMAN));
    }
    return String.join(" ", words);
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
