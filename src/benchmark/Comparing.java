import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.holdout.formats.Columns;
import org.holdout.formats.DatasetReader;
import org.holdout.formats.Gold;
import org.holdout.formats.LabelledItems;
import org.holdout.formats.PredictionReader;
import org.holdout.formats.ReadingHints;
import org.holdout.formats.Target;
import org.holdout.protocol.Limits;
import org.holdout.scoring.Classes;
import org.holdout.scoring.ConfusionMatrix;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.scoring.PairedRuns;

/** Times a paired comparison in process, and holds its figures against SciPy's on the real runs. */
record Comparing(Stopwatch stopwatch) {
  private static final Metric METRIC = Metric.WEIGHTED_F1;
  private static final String HOLDOUT = "Holdout: the interval";

  private record Pair(Classes classes, short[] gold, short[] a, short[] b) {
    PairedRuns runs() {
      return new PairedRuns(classes, gold, a, b, _ -> true);
    }

    PairedRuns.Comparison compare() {
      return runs().compare(METRIC, Interval.RESAMPLES);
    }
  }

  void time() throws Exception {
    Pair pair =
        read(
            "dravidian-2021-tamil/tamil_sentiment_full_test_withlabels.tsv",
            "dravidian-2021-tamil/zybank-test.tsv",
            "dravidian-2021-tamil/cen-model3-dnn-test.csv");
    var programs = new LinkedHashMap<String, Callable<Run>>();
    programs.put(HOLDOUT, () -> timed(() -> pair.runs().interval(METRIC, Interval.RESAMPLES)));
    programs.put("Holdout: with both tests too", () -> timed(() -> pair.compare().interval()));
    programs.put("SciPy with scikit-learn: the interval", () -> peer("usual", pair));
    programs.put("NumPy on the joint cells: the interval", () -> peer("tuned", pair));
    Run first = programs.get(HOLDOUT).call();
    Map<String, List<Run>> results = stopwatch.interleave(programs);
    System.out.printf(
        "%n| Two Tamil runs | Runs | Time (ms) | Range (ms) | Ratio | Interval |%n|---|--:|--:|--:|--:|---|%n");
    results.forEach((program, runs) ->
        System.out.printf(
            "| %s | %s | %,.1fx | %.4f to %.4f |%n",
            program,
            Stopwatch.times(runs, "%,.1f", 1000),
            Stopwatch.median(runs, Run::seconds) / Stopwatch.median(results.get(HOLDOUT), Run::seconds),
            runs.getFirst().score("low"),
            runs.getFirst().score("high")));
    System.out.printf("%nHoldout's first call, before any compiling, took %.0f ms.%n", 1000 * first.seconds());
    checkAll();
  }

  private static Run timed(Callable<Interval> comparison) throws Exception {
    long start = System.nanoTime();
    Interval found = comparison.call();
    return Run.since(start, "\"low\":%s,\"high\":%s".formatted(found.low(), found.high()));
  }

  /** Each accepted file against the next one for the same gold. */
  private void checkAll() throws Exception {
    var earlier = new LinkedHashMap<String, String>();
    int pairs = 0;
    double furthestEnd = 0;
    double furthestP = 0;
    for (String line : Files.readAllLines(Benchmark.DATA.resolve("predictions/expected.csv"))) {
      String[] cells = line.split(",");
      String other = cells[3].equals("accept") ? earlier.put(cells[1], cells[0]) : null;
      if (other == null) {
        continue;
      }
      Pair pair = read(cells[1], other, cells[0]);
      PairedRuns.Comparison ours = pair.compare();
      Interval alone =
          Interval.of(ConfusionMatrix.of(pair.classes, pair.gold, pair.a), List.of(METRIC), Interval.RESAMPLES).get(METRIC);
      Run theirs = peer("check", pair);
      double end = Math.max(off(ours.interval(), theirs, ""), off(alone, theirs, "_of_a"));
      double p = Math.abs(ours.pValue() - theirs.score("p_value"));
      // Four standard errors of the difference of two Monte Carlo estimates. SciPy doubles one tail.
      double chance = 4 * Math.sqrt(ours.pValue() * (3 - 2 * ours.pValue()) / Interval.RESAMPLES);
      if (end > 0.04 || p > chance || Math.abs(ours.mcnemar() / theirs.score("mcnemar") - 1) > 1e-6) {
        throw new IllegalStateException("%s against %s: %s and %s, but SciPy has %s".formatted(other, cells[0], ours, alone, theirs.output()));
      }
      pairs++;
      furthestEnd = Math.max(furthestEnd, end);
      furthestP = Math.max(furthestP, p);
    }
    System.out.printf(
        "%d pairs of real runs agree with SciPy: each end to %.1f%% of its interval's width, and each p-value to %.4f.%n",
        pairs, 100 * furthestEnd, furthestP);
  }

  /** As a share of the interval's width. */
  private static double off(Interval ours, Run theirs, String suffix) {
    return Math.max(Math.abs(ours.low() - theirs.score("low" + suffix)), Math.abs(ours.high() - theirs.score("high" + suffix)))
        / Math.max(1e-9, ours.high() - ours.low());
  }

  private Run peer(String program, Pair pair) throws Exception {
    Path file =
        Files.write(
            stopwatch.scratch.resolve("pair.txt"),
            IntStream.range(0, pair.gold.length).mapToObj(i -> pair.gold[i] + " " + pair.a[i] + " " + pair.b[i]).toList());
    Run process = stopwatch.run(Stopwatch.PYTHON, "src/benchmark/paired.py", program, file);
    return new Run(process.score("seconds"), Double.NaN, Double.NaN, process.output());
  }

  private static Pair read(String goldFile, String a, String b) throws Exception {
    Limits limits = Limits.fromEnvironment();
    Gold gold =
        new DatasetReader(limits).numberingRepeatedIds().readGold(Benchmark.DATA.resolve("datasets/" + goldFile), goldFile, Columns.AUTO, true);
    Classes classes = Classes.all(LabelledItems.labelsOf(List.of(gold.items()), limits));
    var target = new Target(gold.index(), classes, null, false, Map::of);
    short[][] runs = new short[2][];
    for (int run = 0; run < 2; run++) {
      String file = run == 0 ? a : b;
      runs[run] = new PredictionReader(limits).read(Benchmark.DATA.resolve("predictions/" + file), file, target, ReadingHints.NONE).labels();
    }
    return new Pair(classes, gold.items().gold(classes.labels()), runs[0], runs[1]);
  }
}
