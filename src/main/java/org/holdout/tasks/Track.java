package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.holdout.formats.TaskSpec;
import org.holdout.scoring.Classes;
import org.holdout.scoring.Metric;

/** One thing to be ranked on: some classes of a dataset, and a metric. */
@Entity
public class Track {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  @ManyToOne Task task;
  String slug;
  String title;

  @Enumerated(EnumType.STRING)
  Metric metric;

  List<String> labels;
  List<String> chosenLabels;
  boolean modelsOnly;
  boolean needsGpu;

  @ManyToOne
  @JoinColumn(name = "dataset_version_id")
  DatasetVersion dataset;

  protected Track() {}

  Track(Task task, TaskSpec.Track spec, Classes classes, DatasetVersion dataset) {
    this.task = task;
    this.dataset = dataset;
    slug = spec.slug();
    labels = classes.names();
    describe(spec, classes);
  }

  final void describe(TaskSpec.Track spec, Classes classes) {
    title = spec.title();
    metric = spec.metric();
    modelsOnly = spec.models().only();
    needsGpu = spec.models().needsGpu();
    chosenLabels = classes.chosen().stream().map(classes.labels()::name).toList();
  }

  /** The number of the row that says which data is in force. */
  public long datasetId() {
    return dataset.id;
  }

  public long id() {
    return id;
  }

  public Task task() {
    return task;
  }

  public String slug() {
    return slug;
  }

  public Metric metric() {
    return metric;
  }

  public Classes classes() {
    return Classes.named(dataset.labelSet(), labels).choosing(chosenLabels);
  }

  public boolean modelsOnly() {
    return modelsOnly;
  }

  public boolean needsGpu() {
    return needsGpu;
  }
}
