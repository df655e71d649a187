package org.holdout.cli;

import java.io.IOException;
import org.holdout.formats.CatalogEntries;
import org.holdout.formats.Columns;
import org.holdout.formats.TaskSpec;
import org.holdout.protocol.TaskView;
import org.holdout.protocol.Typed;
import org.holdout.scoring.Classes;
import org.holdout.scoring.LabelSet;

/** What scoring offline needs to know of a track: its classes, and how its gold file is read. */
record TrackRules(Classes classes, Columns columns, boolean keepRepeatedIds) {
  /** From the catalog, which needs no server, or else from the server. */
  static TrackRules of(TrackName name) throws IOException {
    if (CatalogEntries.NAMES.contains(name.task())) {
      return of(CatalogEntries.read(name.task()), name.track());
    }
    TaskView.Track track =
        Remote.connect()
            .get(Remote.route("tasks", name.task()), TaskView.class)
            .track(name.track());
    var labels = new LabelSet(track.datasetLabels(), track.aliases());
    return new TrackRules(
        Classes.named(labels, track.labels()).choosing(track.chosenLabels()), Columns.AUTO, false);
  }

  private static TrackRules of(TaskSpec task, String slug) {
    TaskSpec.Track track = Typed.oneOf("track", slug, task.tracks(), TaskSpec.Track::slug);
    TrackRules data =
        switch (track.items()) {
          case TaskSpec.ItemsOf other -> of(task, other.track());
          case TaskSpec.OwnFiles own -> of(track, own.splits().values().iterator().next());
          case TaskSpec.Divided divided -> of(track, divided.file());
        };
    return new TrackRules(
        Classes.named(data.classes.labels(), track.labels()).choosing(track.chosenLabels()),
        data.columns,
        data.keepRepeatedIds);
  }

  private static TrackRules of(TaskSpec.Track track, TaskSpec.DataFile file) {
    // Repeated ids hide which column is the id. Any other gold file, a download too, is worked out.
    Columns columns = file.keepRepeatedIds() ? file.columns() : Columns.AUTO;
    return new TrackRules(
        Classes.all(new LabelSet(track.labels(), track.aliases())),
        columns,
        file.keepRepeatedIds());
  }
}
