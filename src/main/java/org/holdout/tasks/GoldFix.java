package org.holdout.tasks;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.holdout.protocol.GoldFixView;
import org.holdout.protocol.Json;

/** The step from one version of a dataset to another, in which one split differs. */
@Entity
public class GoldFix {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  @ManyToOne Task task;
  @ManyToOne DatasetVersion before;
  @ManyToOne DatasetVersion after;
  String split;
  String changes;

  @Enumerated(EnumType.STRING)
  GoldFixView.State state = GoldFixView.State.PROPOSED;

  protected GoldFix() {}

  GoldFix(
      Task task,
      DatasetVersion before,
      DatasetVersion after,
      String split,
      GoldFixView.Changes changes) {
    this.task = task;
    this.before = before;
    this.after = after;
    this.split = split;
    this.changes = Json.write(changes);
  }

  public GoldFixView.State state() {
    return state;
  }

  public Split before() {
    return before.split(split);
  }

  public Split after() {
    return after.split(split);
  }

  /** Those that score the split, each with the version that is in force. */
  public List<Contest> contests() {
    return task.contests().stream()
        .filter(contest -> contest.split().name.equals(split) && tracks().contains(contest.track()))
        .toList();
  }

  List<Track> tracks() {
    return task.tracks.stream()
        .filter(track -> track.dataset.dataset.equals(after.dataset))
        .toList();
  }

  public GoldFixView view(
      List<GoldFixView.Move> moves, List<GoldFixView.Run> uncovered, int modelsToRun) {
    return new GoldFixView(
        id,
        state,
        tracks().stream().map(Track::slug).toList(),
        split,
        after.number,
        Json.read(changes, GoldFixView.Changes.class),
        moves,
        uncovered,
        modelsToRun);
  }
}
