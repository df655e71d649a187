package org.holdout.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.holdout.accounts.Caller;
import org.holdout.corpus.Profiler;
import org.holdout.formats.Bundle;
import org.holdout.formats.TaskSpec;
import org.holdout.formats.TaskYaml;
import org.holdout.formats.Texts;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.ImportReport;
import org.holdout.protocol.Limits;
import org.holdout.storage.FileStore;
import org.holdout.storage.Upload;
import org.holdout.storage.Uploads;
import org.holdout.storage.Zips;

/** Creates a task, all or nothing. The data is read while no database connection is held. */
@ApplicationScoped
public class TaskImport {
  @Inject TaskWriter writer;
  @Inject FileStore store;
  @Inject DataFolder data;
  @Inject Limits limits;

  /** From a task.yaml and its data files, or from one zip of those or of a Codabench bundle. */
  public ImportReport create(Caller organizer, Uploads uploads) throws IOException {
    organizer.requireOrganizer();
    List<Upload> sent = uploads.all();
    if (sent.size() == 1 && sent.getFirst().name().matches("(?i).*\\.zip")) {
      var unpacked = new HashMap<String, Path>();
      Zips.unpack(sent.getFirst(), _ -> true, limits.modelBytes(), uploads, store, limits)
          .forEach(file -> unpacked.put(file.name(), file.path()));
      if (Bundle.isAmong(unpacked.keySet())) {
        return fromBundle(organizer, unpacked);
      }
    }
    return create(organizer, TaskFiles.of(uploads));
  }

  private ImportReport fromBundle(Caller organizer, Map<String, Path> bundle) throws IOException {
    Path scratch = Files.createTempDirectory(data.scratch(), "bundle");
    try (var files = new Uploads()) {
      Bundle.Proposal proposal = Bundle.propose(bundle, scratch, limits);
      for (Map.Entry<String, Path> file : proposal.data().entrySet()) {
        files.add(
            store.write(
                file.getKey(),
                copy -> Files.copy(file.getValue(), copy, StandardCopyOption.REPLACE_EXISTING)));
      }
      TaskSpec spec =
          TaskYaml.read(
              new ByteArrayInputStream(proposal.taskYaml().getBytes(UTF_8)), "The bundle");
      return create(organizer, new TaskFiles(spec, "", files), proposal.notes());
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  public ImportReport create(Caller organizer, TaskFiles files) throws IOException {
    return create(organizer, files, List.of());
  }

  private ImportReport create(Caller organizer, TaskFiles files, List<String> toConfirm)
      throws IOException {
    organizer.requireOrganizer();
    writer.requireFree(files.spec().slug());
    TaskDraft draft = TaskDraft.read(files, limits);
    draft.notes().addAll(0, toConfirm);
    try (var written = new Uploads()) {
      var splits = new ArrayList<TaskWriter.Prepared>();
      for (DraftSplit split : draft.splits()) {
        splits.add(prepare(split, written));
      }
      writer.write(organizer, draft, splits, written);
    }
    return new ImportReport(
        files.spec().slug(),
        draft.tracks().stream().map(track -> track.spec().slug()).toList(),
        draft.notes());
  }

  TaskWriter.Prepared prepare(DraftSplit split, Uploads written) throws IOException {
    return new TaskWriter.Prepared(
        split,
        write(split.items(), written),
        split.tags() == null ? null : write(new Texts(split.items().ids(), split.tags()), written),
        split.hidden()
            ? null
            : Profiler.of(
                split.name(), split.items().texts(), split.gold(), split.labels(), split.tags()));
  }

  private String write(Texts texts, Uploads into) throws IOException {
    Upload file = into.add(store.write("texts", texts::write));
    store.flush(file);
    return file.hash();
  }
}
