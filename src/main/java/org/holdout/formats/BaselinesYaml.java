package org.holdout.formats;

import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.holdout.protocol.Cited;
import org.holdout.protocol.Cited.Figure;
import org.holdout.scoring.Metric;

/** Reads tables of published results: a track's {@code baselines}, in task.yaml or on their own. */
public final class BaselinesYaml {
  public static final List<String> PER_CLASS = List.of("precision", "recall", "f1");

  private final Metric official;
  private final Set<String> splits;

  /** {@code official} is the metric of a figure that names none. */
  public BaselinesYaml(Metric official, Set<String> splits) {
    this.official = official;
    this.splits = splits;
  }

  /** A file that holds the list, bare or under {@code baselines}. */
  public List<Cited> read(InputStream content, String name) {
    YamlValue root = YamlValue.read(content, name, "the baselines");
    return read(root.isMapping() ? root.withKeys("baselines").get("baselines") : root);
  }

  List<Cited> read(YamlValue tables) {
    return tables.list(each -> table(each)).stream().flatMap(List::stream).toList();
  }

  /** One result as the table that would be read back as it. */
  public static Map<String, Object> table(Cited cited) {
    var figures = new LinkedHashMap<String, Object>();
    var perClass = new LinkedHashMap<String, Map<String, String>>();
    for (Figure figure : cited.figures()) {
      if (figure.label() == null) {
        figures.put(figure.metric(), figure.printed());
      } else {
        perClass
            .computeIfAbsent(figure.label(), _ -> new LinkedHashMap<>())
            .put(figure.metric(), figure.printed());
        figures.put("per_class", perClass);
      }
    }
    var table = new LinkedHashMap<String, Object>();
    table.put("source", cited.source());
    table.put("url", Objects.toString(cited.url(), ""));
    table.put("split", cited.split());
    table.put("items", Objects.toString(cited.items(), ""));
    table.put("note", cited.note());
    table.put("not_comparable", Objects.toString(cited.notComparable(), ""));
    table.values().removeIf(""::equals);
    table.put("systems", Map.of(cited.system(), figures));
    return table;
  }

  private List<Cited> table(YamlValue table) {
    table.withKeys("source", "url", "split", "items", "note", "not_comparable", "systems");
    String apart = table.find("not_comparable").map(reason -> reason.line(500)).orElse(null);
    YamlValue split = table.get("split");
    if (apart == null && !splits.contains(split.text())) {
      throw split.mustBe("one of this track's splits, unless 'not_comparable' gives a reason");
    }
    var cited = new ArrayList<Cited>();
    table
        .get("systems")
        .entries()
        .forEach((system, figures) ->
            cited.add(
                new Cited(
                    system,
                    split.line(60),
                    table.find("items").map(YamlValue::count).orElse(null),
                    figures(figures, apart == null),
                    table.get("source").line(300),
                    table.find("url").map(YamlValue::url).orElse(null),
                    ((figures.isMapping() ? figures.textOrEmpty("note") : "")
                            + " "
                            + table.textOrEmpty("note"))
                        .strip(),
                    apart)));
    if (cited.isEmpty()) {
      throw table.get("systems").mustBe("at least one system with a figure");
    }
    return cited;
  }

  private List<Figure> figures(YamlValue system, boolean comparable) {
    if (!system.isMapping()) {
      return List.of(new Figure(null, official.key(), value(system, official)));
    }
    var figures = new ArrayList<Figure>();
    for (Map.Entry<String, YamlValue> entry : system.entries().entrySet()) {
      YamlValue value = entry.getValue();
      Metric metric = Metric.withKey(entry.getKey()).orElse(null);
      if (entry.getKey().equals("per_class")) {
        value
            .entries()
            .forEach((label, ofClass) ->
                ofClass
                    .withKeys(PER_CLASS.toArray(String[]::new))
                    .entries()
                    .forEach((name, figure) ->
                        figures.add(new Figure(label, name, value(figure, Metric.ACCURACY)))));
      } else if (metric != null) {
        figures.add(new Figure(null, metric.key(), value(value, metric)));
      } else if (!entry.getKey().equals("note")) {
        if (comparable) {
          throw value.wrong(
              "'%s' is not one of Holdout's metrics, such as %s."
                  .formatted(entry.getKey(), official.key()));
        }
        figures.add(new Figure(null, entry.getKey(), value.number()));
      }
    }
    if (figures.isEmpty()) {
      throw system.mustBe("at least one figure");
    }
    return figures;
  }

  private static BigDecimal value(YamlValue figure, Metric metric) {
    if (!metric.canBe(figure.number().doubleValue())) {
      throw figure.mustBe(
          "a value that this metric can have, as a fraction such as 0.8324 or a percentage such as 83.24%");
    }
    return figure.number();
  }
}
