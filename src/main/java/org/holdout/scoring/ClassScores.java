package org.holdout.scoring;

import java.util.List;
import java.util.function.IntUnaryOperator;

/** Precision, recall and F1 of one class, or of several classes pooled. */
public record ClassScores(double precision, double recall, double f1, int support) {
  static ClassScores of(ClassCounts counts, int label) {
    return of(counts.correct(label), counts.predicted(label), counts.support(label));
  }

  static ClassScores pooled(ClassCounts counts) {
    int correct = 0;
    int predicted = 0;
    int support = 0;
    for (int label : counts.classes().scored()) {
      correct += counts.correct(label);
      predicted += counts.predicted(label);
      support += counts.support(label);
    }
    return of(correct, predicted, support);
  }

  /** The mean of each figure over these classes, each with a weight that its support gives. */
  static ClassScores mean(
      ClassCounts counts, List<Integer> labels, IntUnaryOperator weightOfSupport) {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
    double weights = 0;
    int support = 0;
    for (int label : labels) {
      ClassScores scores = of(counts, label);
      int weight = weightOfSupport.applyAsInt(scores.support);
      precision += weight * scores.precision;
      recall += weight * scores.recall;
      f1 += weight * scores.f1;
      weights += weight;
      support += scores.support;
    }
    return new ClassScores(
        ratio(precision, weights), ratio(recall, weights), ratio(f1, weights), support);
  }

  /** Of precision and recall. For one class that is its F1, but not for a mean of several. */
  double harmonicMean() {
    return ratio(2 * precision * recall, precision + recall);
  }

  private static ClassScores of(int correct, int predicted, int support) {
    return new ClassScores(
        ratio(correct, predicted),
        ratio(correct, support),
        ratio(2.0 * correct, predicted + support),
        support);
  }

  /** Nothing out of nothing is 0, as in scikit-learn with {@code zero_division=0}. */
  static double ratio(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
  }
}
