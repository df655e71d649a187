package org.holdout.submissions;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.holdout.formats.ReadingHints;
import org.holdout.protocol.Fault;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.SubmissionView;
import org.holdout.protocol.TaskView;
import org.holdout.storage.FileStore;
import org.holdout.storage.Upload;
import org.holdout.storage.Uploads;
import org.holdout.submissions.Intake.ScoredFile;
import org.holdout.tasks.Tasks;

/** Takes one zip with runs for several of a task's tracks: all of them, or none. */
@ApplicationScoped
public class ArchiveIntake {
  @Inject Intake intake;
  @Inject Ledger ledger;
  @Inject Attempts attempts;
  @Inject Tasks tasks;
  @Inject FileStore store;
  @Inject Limits limits;

  /** The envelope's track is not looked at: each file goes to its own. */
  public List<SubmissionView> submit(Envelope envelope, Upload archive, ReadingHints hints)
      throws IOException {
    Envelope request = envelope.holding(archive.hash(), hints);
    return attempts.once(
        request,
        () -> {
          try (var unpacked = new Uploads()) {
            return ledger.recordFiles(request, scored(request, archive, hints, unpacked, true));
          }
        });
  }

  /**
   * Says where each file would go and how it would be read. It stores nothing and reveals no score.
   */
  public List<SubmissionView.Checked> check(Envelope envelope, Upload archive, ReadingHints hints)
      throws IOException {
    try (var unpacked = new Uploads()) {
      return scored(envelope, archive, hints, unpacked, false).stream()
          .map(file ->
              new SubmissionView.Checked(
                  file.upload().name(), file.contest().track().slug(), file.read().receipt()))
          .toList();
    }
  }

  private List<ScoredFile> scored(
      Envelope envelope, Upload archive, ReadingHints hints, Uploads unpacked, boolean entering)
      throws IOException {
    List<String> tracks =
        tasks.view(envelope.sender(), envelope.task()).tracks().stream()
            .map(TaskView.Track::slug)
            .toList();
    var scored = new ArrayList<ScoredFile>();
    var faults = new ArrayList<Fault>();
    for (Upload run : RunArchive.runs(archive, unpacked, store, limits)) {
      List<String> named = RunArchive.tracksNamedIn(run.name(), tracks);
      try {
        scored.add(
            named.size() == 1
                ? score(envelope.to(named.getFirst()), run, hints, entering)
                : byContent(envelope, run, tracks, hints, entering));
      } catch (Refusal refusal) {
        if (refusal.problem().status() != 422) {
          throw refusal;
        }
        faults.add(
            new Fault("refused-run", run.name() + ": " + refusal.problem().detail(), 1, List.of()));
        refusal
            .problem()
            .faults()
            .forEach(fault ->
                faults.add(
                    new Fault(
                        fault.kind(),
                        run.name() + ": " + fault.message(),
                        fault.count(),
                        fault.lines())));
      }
    }
    if (!faults.isEmpty() || scored.isEmpty()) {
      throw Refusal.invalid(
          (faults.isEmpty() ? "%s holds no run." : "None of the runs in %s was submitted.")
              .formatted(archive.fileName()),
          faults);
    }
    return scored;
  }

  /** A file that names no track goes to the one track that takes it. */
  private ScoredFile byContent(
      Envelope envelope, Upload run, List<String> tracks, ReadingHints hints, boolean entering)
      throws IOException {
    var takers = new ArrayList<ScoredFile>();
    for (String track : tracks) {
      try {
        takers.add(score(envelope.to(track), run, hints, entering));
      } catch (Refusal refusal) {
        // A track may also lack the phase. Anything else, such as a closed phase, is the sender's
        // to hear.
        if (tracks.size() == 1 || !List.of(404, 422).contains(refusal.problem().status())) {
          throw refusal;
        }
      }
    }
    if (takers.size() != 1) {
      throw Refusal.invalid(
          "It fits %s track. Put one of these in its name: %s."
              .formatted(takers.isEmpty() ? "no" : "more than one", String.join(", ", tracks)));
    }
    return takers.getFirst();
  }

  private ScoredFile score(Envelope envelope, Upload run, ReadingHints hints, boolean entering)
      throws IOException {
    return intake.score(
        ledger.admit(envelope, entering ? Ledger.Need.OPEN_PHASE : Ledger.Need.NOTHING),
        run,
        hints);
  }
}
