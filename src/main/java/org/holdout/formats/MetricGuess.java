package org.holdout.formats;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.holdout.scoring.Metric;
import org.jspecify.annotations.Nullable;

/**
 * The metric that a leaderboard's column seems to hold.
 *
 * @param source what it was guessed from, in words
 */
record MetricGuess(Metric metric, String source) {
  private static final Pattern AVERAGE =
      Pattern.compile("average\\s*=\\s*[\"'](macro|micro|weighted)[\"']");
  private static final Pattern CALL =
      Pattern.compile(
          "\\b((?:f1|accuracy|balanced_accuracy|precision|recall|roc_auc|cohen_kappa)_score|matthews_corrcoef|log_loss)\\(");

  /** The column's name decides. The text of the {@code scorer} fills in what that leaves open. */
  static MetricGuess of(Competition.@Nullable Score column, String scorer) {
    String name = column == null ? "" : column.name();
    Optional<String> stated =
        Stream.of("macro", "micro", "weighted")
            .filter(name.toLowerCase(Locale.ROOT)::contains)
            .findFirst();
    Optional<String> coded = only(AVERAGE, scorer);
    String average = stated.or(() -> coded).orElse("macro");
    Optional<String> call = only(CALL, scorer);
    Optional<Metric> named = named(name, average);
    Optional<Metric> metric = named.or(() -> call.flatMap(function -> named(function, average)));
    String ranking = column == null ? "the leaderboard" : "the column " + Phrases.quote(name);
    if (metric.isEmpty()) {
      return new MetricGuess(
          Metric.MACRO_F1,
          "only a default, since neither %s nor the scorer names one metric that Holdout has"
              .formatted(ranking));
    }
    String source =
        named.isPresent()
            ? "guessed from " + ranking
            : "guessed from the scorer's call of " + call.orElseThrow();
    if (stated.isEmpty() && metric.get().key().startsWith(average)) {
      source +=
          coded.isPresent()
              ? " and the scorer's average='%s'".formatted(average)
              : ", which does not say how classes are averaged";
    }
    if (column != null && column.ascending() != metric.get().lowerIsBetter()) {
      source += ", though the bundle sorts it the other way";
    }
    return new MetricGuess(metric.get(), source);
  }

  private static Optional<String> only(Pattern pattern, String scorer) {
    List<String> found =
        pattern.matcher(scorer).results().map(match -> match.group(1)).distinct().toList();
    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
  }

  private static Optional<Metric> named(String name, String average) {
    String words = " " + String.join(" ", Names.words(name)) + " ";
    return Stream.of(
            Map.entry("f ?1| f ?(score|measure)", average + "_f1"),
            Map.entry("balanced acc| bacc? ", "balanced_accuracy"),
            Map.entry("accuracy| acc ", "accuracy"),
            Map.entry("precision| prec ", average + "_precision"),
            Map.entry("recall| rec ", average + "_recall"),
            Map.entry("matthews| mcc ", "mcc"),
            Map.entry("kappa", "cohen_kappa"),
            Map.entry(" (roc ?)?auc | auroc ", "roc_auc"),
            Map.entry("log ?loss|cross entropy", "log_loss"))
        .filter(sign -> Pattern.compile(sign.getKey()).matcher(words).find())
        .findFirst()
        .flatMap(sign -> Metric.withKey(sign.getValue()));
  }
}
