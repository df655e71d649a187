package org.holdout.protocol;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a model's submission has beyond a file's, as one caller may see it.
 *
 * @param progress only until its run ends
 * @param trial absent until the model has passed it
 * @param blame whose fault a failure was
 * @param error the runtime's own words for a failure on public texts
 * @param classNames the model's own, if it failed because they match no labels
 */
public record ModelView(
    @Nullable Progress progress,
    @Nullable Trial trial,
    @Nullable Execution execution,
    RunResult.@Nullable Blame blame,
    @Nullable String error,
    @Nullable List<String> classNames) {

  /**
   * How far a run has come.
   *
   * @param place in the queue, from 1, while it waits
   * @param percent of the texts, while it runs on those that are scored
   */
  public record Progress(@Nullable Integer place, @Nullable Integer percent, String message) {}

  /**
   * A reading of its classes to send the model again with, or none if there is no reason to. A
   * label is empty where only the model's author can know it.
   */
  public Map<String, String> classesToConfirm() {
    var classes = new LinkedHashMap<String, String>();
    if (classNames != null) {
      classNames.forEach(name -> classes.put(name, ""));
    } else if (trial != null && trial.betterClasses() != null) {
      classes.putAll(trial.betterClasses());
    }
    return classes;
  }
}
