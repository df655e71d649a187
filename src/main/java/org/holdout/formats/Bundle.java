package org.holdout.formats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.holdout.protocol.Limits;

/**
 * Turns a Codabench or CodaLab bundle into a task.yaml with its data. A bundle keeps its metric and
 * the layout of its gold in a scorer, which is never run, so the result is only a proposal.
 */
public final class Bundle {
  /**
   * Paths in `data` are those that taskYaml names; each file is in `scratch` or is one of those
   * given.
   */
  public record Proposal(String taskYaml, Map<String, Path> data, List<String> notes) {}

  private Bundle() {}

  /** Whether the names include a competition.yaml, at the root or inside one top folder. */
  public static boolean isAmong(Set<String> names) {
    return !BundleFiles.descriptions(names).isEmpty();
  }

  /** `files` are the outer zip's entries, already unpacked, by their path in it. */
  public static Proposal propose(Map<String, Path> files, Path scratch, Limits limits)
      throws IOException {
    var bundle = new BundleFiles(files, scratch, limits);
    var notes = new BundleNotes();
    YamlValue root = CompetitionYaml.read(bundle.description());
    String version =
        root.find("version").map(value -> value.matching("1|1\\.5|2", "1, 1.5 or 2")).orElse("1");
    Competition competition =
        version.equals("2") ? CodabenchYaml.read(root, notes) : CodaLabYaml.read(root, notes);
    BundleTracks tracks =
        BundleTracks.of(new GoldFinder(bundle, competition, notes).stages(), notes);
    return new ProposedTask(bundle, competition, tracks, notes).write();
  }
}
