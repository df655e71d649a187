package org.holdout.tasks;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OrderColumn;
import java.math.BigDecimal;
import java.util.List;
import org.holdout.protocol.Cited;
import org.jspecify.annotations.Nullable;

/** A system's figures, cited from a publication. Nothing was scored here, so it takes no rank. */
@Entity
class Baseline {
  @Embeddable
  record Figure(@Nullable String label, String metric, BigDecimal value) {}

  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long trackId;
  String system;
  String split;
  @Nullable Integer items;
  String source;
  @Nullable String url;
  String note;
  @Nullable String notComparable;

  @ElementCollection
  @CollectionTable(name = "baseline_figure", joinColumns = @JoinColumn(name = "baseline_id"))
  @OrderColumn(name = "position")
  List<Figure> figures;

  protected Baseline() {}

  Baseline(Track track, Cited cited, List<Figure> figures) {
    this.figures = figures;
    trackId = track.id;
    system = cited.system();
    split = cited.split();
    items = cited.items();
    source = cited.source();
    url = cited.url();
    note = cited.note();
    notComparable = cited.notComparable();
  }

  Cited cited() {
    return new Cited(
        system,
        split,
        items,
        figures.stream()
            .map(figure -> new Cited.Figure(figure.label, figure.metric, figure.value))
            .toList(),
        source,
        url,
        note,
        notComparable);
  }
}
