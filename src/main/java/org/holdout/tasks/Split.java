package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/**
 * A named list of items. Its ids and texts are in the file store, and its labels in {@link Gold}.
 */
@Entity
@Immutable
public class Split {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  @ManyToOne DatasetVersion datasetVersion;
  String name;
  int items;
  String textsFile;
  @Nullable String tagsFile;
  boolean labelsHidden;
  boolean textsSecret;
  boolean hasParts;

  protected Split() {}

  Split(
      DatasetVersion datasetVersion,
      DraftSplit draft,
      boolean textsSecret,
      String textsFile,
      @Nullable String tagsFile) {
    this.datasetVersion = datasetVersion;
    this.textsSecret = textsSecret;
    this.textsFile = textsFile;
    this.tagsFile = tagsFile;
    name = draft.name();
    items = draft.size();
    labelsHidden = draft.hidden();
    hasParts = draft.publicPart() != null;
  }

  public long id() {
    return id;
  }

  public String name() {
    return name;
  }

  public int items() {
    return items;
  }

  /** The hash of a CSV file of {@code id,text}. */
  public String textsFile() {
    return textsFile;
  }

  public boolean textsSecret() {
    return textsSecret;
  }

  /** The number of the dataset version that it came with. */
  public int version() {
    return datasetVersion.number;
  }
}
