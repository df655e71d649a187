package org.holdout.web;

import com.google.gson.Gson;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.holdout.protocol.Execution;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Measure;
import org.holdout.scoring.RocCurve;
import org.jspecify.annotations.Nullable;

/** The data and axes of the pages' charts, as Chart.js takes them. charts.js styles them. */
@Named
@ApplicationScoped
public class Charts {
  /** It escapes what could end the script element that a team's name is written into. */
  private static final Gson GSON = new Gson();

  private record Point(Number x, double y, String name) {}

  /** {@code look} is one that charts.js knows. */
  private record Series(String label, String look, List<Point> data) {}

  private record Axis(String type, String text) {}

  private record Data(List<Series> datasets) {}

  private record Options(Axis across, String up) {}

  private record Chart(String type, Data data, Options options) {}

  public String records(Leaderboard board) {
    List<Point> points =
        board.summary().records().stream()
            .map(best -> new Point(best.receivedAt().toEpochMilli(), best.score(), best.team()))
            .toList();
    var series = new ArrayList<>(List.of(new Series("Best run so far", "steps", points)));
    if (board.order().equals(Measure.of(board.officialMetric()))) {
      Scale.bestPublished(board)
          .ifPresent(best ->
              series.add(
                  new Series(
                      "Best published",
                      "guide",
                      List.of(
                          new Point(points.getFirst().x, best, ""),
                          new Point(points.getLast().x, best, "")))));
    }
    return chart(new Axis("time", ""), board.officialMetric().title(), series);
  }

  public String sizes(Leaderboard board) {
    return models(
        board, "Model size (MB)", execution -> (double) execution.modelBytes() / Limits.MB);
  }

  public String speeds(Leaderboard board) {
    return models(board, "Texts a second", Execution::textsPerSecond);
  }

  public boolean hasSpeeds(Leaderboard board) {
    return board.summary().models().stream()
        .anyMatch(model -> model.execution().textsPerSecond() != null);
  }

  /** A series for each device, since a speed on one says little about the other. */
  private static String models(
      Leaderboard board, String title, Function<Execution, @Nullable Double> cost) {
    var byDevice = new TreeMap<String, List<Point>>();
    for (Leaderboard.Model model : board.summary().models()) {
      Double x = cost.apply(model.execution());
      if (x != null) {
        byDevice
            .computeIfAbsent(
                model.execution().device().equals("cuda") ? "On a GPU" : "On the CPU",
                _ -> new ArrayList<>())
            .add(new Point(x, model.score(), model.name()));
      }
    }
    return chart(
        new Axis("logarithmic", title),
        board.order().title(),
        byDevice.entrySet().stream()
            .map(device -> new Series(device.getKey(), "dots", device.getValue()))
            .toList());
  }

  public String curves(List<RocCurve> curves) {
    var series = new ArrayList<Series>();
    for (RocCurve curve : curves) {
      series.add(
          new Series(
              curve.label(),
              "curve",
              curve.points().stream()
                  .map(at -> new Point(at.falsePositives(), at.truePositives(), curve.label()))
                  .toList()));
    }
    series.add(new Series("Chance", "guide", List.of(new Point(0, 0, ""), new Point(1, 1, ""))));
    return chart(new Axis("linear", "False positive rate"), "True positive rate", series);
  }

  private static String chart(Axis x, String y, List<Series> series) {
    return GSON.toJson(new Chart("scatter", new Data(series), new Options(x, y)));
  }
}
