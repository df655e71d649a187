package org.holdout.formats;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Sorts a bundle's gold into tracks and splits. A task continues the track of an earlier phase's
 * task that has its gold, its subject or its place. A split is the gold that the same phases score.
 */
final class BundleTracks {
  /** A track, and its gold in order of appearance. */
  record Track(String subject, Competition.Task task, List<Split> splits) {}

  /** One track's gold, and the phases that score it. */
  static final class Split {
    private BundleGold gold;
    private String name = "";
    private final Map<Competition.Phase, BundleGold> written = new LinkedHashMap<>();

    private Split(BundleGold gold) {
      this.gold = gold;
    }

    BundleGold gold() {
      return gold;
    }

    String name() {
      return name;
    }

    boolean isScoredIn(Competition.Phase phase) {
      return written.containsKey(phase);
    }

    /** Whether the bundle had the phase score other gold, for which this stands in. */
    boolean standsInFor(Competition.Phase phase) {
      return !written.getOrDefault(phase, gold).isSameAs(gold);
    }
  }

  private final BundleNotes notes;
  private final List<Track> tracks = new ArrayList<>();
  private final List<Competition.Phase> phases = new ArrayList<>();
  private List<Track> previous = List.of();

  private BundleTracks(BundleNotes notes) {
    this.notes = notes;
  }

  static BundleTracks of(List<GoldFinder.Stage> stages, BundleNotes notes) {
    var sorted = new BundleTracks(notes);
    stages.forEach(sorted::add);
    sorted.nameSplits();
    return sorted;
  }

  List<Track> tracks() {
    return tracks;
  }

  List<Competition.Phase> phases() {
    return phases;
  }

  private void add(GoldFinder.Stage stage) {
    List<GoldFinder.Entry> entries = stage.entries();
    var placed = new TreeMap<Integer, Track>();
    place(
        entries,
        placed,
        (i, track) ->
            track.splits().stream().anyMatch(split -> split.gold.isSameAs(entries.get(i).gold())));
    place(
        entries, placed, (i, track) -> track.subject().equalsIgnoreCase(entries.get(i).subject()));
    // Phases that start together are subtasks, and one does not continue the other.
    if (entries.size() == previous.size()
        && !phases.getLast().opens().isEqual(stage.phase().opens())) {
      place(entries, placed, (i, track) -> previous.get(i).equals(track));
    }
    for (int i = 0; i < entries.size(); i++) {
      GoldFinder.Entry entry = entries.get(i);
      Track track = placed.get(i);
      if (track == null) {
        track = new Track(entry.subject(), entry.task(), new ArrayList<>());
        tracks.add(track);
        placed.put(i, track);
      }
      split(track, entry.gold()).written.put(stage.phase(), entry.gold());
    }
    previous = List.copyOf(placed.values());
    phases.add(stage.phase());
  }

  private void place(
      List<GoldFinder.Entry> entries,
      Map<Integer, Track> placed,
      BiPredicate<Integer, Track> fits) {
    for (int i = 0; i < entries.size(); i++) {
      for (Track track : tracks) {
        if (!placed.containsKey(i)
            && !placed.containsValue(track)
            && fits.test(i, track)
            && track.splits().getFirst().gold.hasLabelsOf(entries.get(i).gold())) {
          placed.put(i, track);
        }
      }
    }
  }

  /**
   * Scores on one split would reveal another with the same items, so the larger stands for both.
   */
  private Split split(Track track, BundleGold gold) {
    List<Split> same =
        track.splits().stream()
            .filter(split -> split.gold.isSameAs(gold) || split.gold.sharesItemsWith(gold))
            .toList();
    var split = new Split(gold);
    for (Split earlier : same) {
      if (!earlier.gold.isSameAs(gold)) {
        notes.confirm(
            "%s and %s share items, which two splits may not. The larger, or else the later, is scored in the phases of both."
                .formatted(Phrases.quote(earlier.gold.file()), Phrases.quote(gold.file())));
      }
      if (earlier.gold.size() > split.gold.size()
          || (earlier.gold.isSameAs(gold) && earlier.gold.hasTexts())) {
        split.gold = earlier.gold;
      }
      split.written.putAll(earlier.written);
    }
    int position = same.isEmpty() ? track.splits().size() : track.splits().indexOf(same.getFirst());
    track.splits().removeAll(same);
    track.splits().add(position, split);
    return split;
  }

  /** Tracks with the same items must call them the same, whichever phases score them. */
  private void nameSplits() {
    var taken = new HashSet<String>();
    var earlier = new ArrayList<Split>();
    for (Track track : tracks) {
      for (Split split : track.splits()) {
        split.name =
            Stream.concat(
                    earlier.stream().filter(other -> other.gold.sharesItemsWith(split.gold)),
                    earlier.stream()
                        .filter(other -> other.written.keySet().equals(split.written.keySet())))
                .map(Split::name)
                .filter(name -> track.splits().stream().noneMatch(own -> own.name.equals(name)))
                .findFirst()
                .orElseGet(() ->
                    Names.slug(
                        phases.stream().filter(split::isScoredIn).findFirst().orElseThrow().name(),
                        "split",
                        taken));
      }
      earlier.addAll(track.splits());
    }
  }
}
