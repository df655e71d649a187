package org.holdout.tasks;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.holdout.formats.Texts;
import org.holdout.scoring.Classes;
import org.holdout.storage.FileStore;

/** The public texts that each model is tried on first. */
@ApplicationScoped
public class TrialTexts {
  /** Enough to tell a working model from one with its classes mixed up. */
  public static final int MOST = 200;

  /**
   * For tracks without public labels: several scripts, an emoji, and the shortest and a long text.
   */
  private static final List<String> OWN =
      List.of(
          "The second half drags, but the songs are lovely.",
          "Yaar ye film ekdum mast thi 👍",
          "चित्रपट खूप छान होता",
          "படம் vera level, ஆனா climax mokka",
          "സിനിമ കൊള്ളാം",
          "ಚಿತ್ರ ತುಂಬಾ ಚೆನ್ನಾಗಿದೆ",
          "ok",
          "It goes on and on. ".repeat(20).strip());

  /** {@code gold} is empty for Holdout's own texts. */
  public record Sample(Texts texts, List<Short> gold) {}

  private record Key(long track, long split) {}

  private final Cache<Key, Sample> samples =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(64).build();

  @Inject Datasets datasets;
  @Inject FileStore files;

  /** The split that they are taken from: dev if its labels are public, or else another such. */
  public static Optional<Split> source(Track track) {
    return track.dataset.splits.stream()
        .filter(split -> !split.labelsHidden)
        .min(Comparator.comparing(split -> !split.name.equals("dev")));
  }

  /** The same for every model of the track. Call this inside a transaction. */
  public Sample of(Track track) {
    return source(track)
        .map(split -> {
          short[] gold = datasets.gold(split);
          Classes classes = track.classes();
          return samples.get(new Key(track.id, split.id), _ -> draw(split, gold, classes));
        })
        .filter(sample -> !sample.texts.texts().stream().allMatch(String::isEmpty))
        .orElse(
            new Sample(
                new Texts(IntStream.range(0, OWN.size()).mapToObj(String::valueOf).toList(), OWN),
                List.of()));
  }

  /** At random, since a file may be sorted by label or take the labels in turn. */
  private Sample draw(Split split, short[] gold, Classes classes) {
    boolean[] mask = classes.mask();
    int[] scored = IntStream.range(0, gold.length).filter(item -> mask[gold[item]]).toArray();
    int size = Math.min(MOST, scored.length);
    var drawn = new BitSet();
    if (size > 0) {
      new Random(1)
          .ints(0, scored.length)
          .distinct()
          .limit(size)
          .forEach(i -> drawn.set(scored[i]));
    }
    return new Sample(
        Uncheck.get(() -> Texts.read(files.path(split.textsFile), drawn::get)),
        drawn.stream().mapToObj(item -> gold[item]).toList());
  }
}
