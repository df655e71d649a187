package org.holdout.protocol;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.holdout.scoring.Metric;
import org.jspecify.annotations.Nullable;

/**
 * A task as one caller sees it.
 *
 * @param terms Markdown
 * @param downloads false where the data's licence forbids passing it on
 * @param team the caller's team, if they have joined
 */
public record TaskView(
    String slug,
    String title,
    String summary,
    About about,
    String terms,
    boolean labelsPublicElsewhere,
    boolean downloads,
    List<String> organizers,
    boolean organizing,
    @Nullable String team,
    Membership.@Nullable State teamState,
    Audience listing,
    boolean approval,
    List<Page> pages,
    List<Track> tracks,
    List<Phase> phases) {

  /** {@code text} is Markdown. */
  public record Page(String title, String text) {}

  /** {@code defaultPhase} is the one meant when a request names none. */
  public record Track(
      String slug,
      String title,
      Metric metric,
      List<String> labels,
      List<String> chosenLabels,
      List<String> datasetLabels,
      Map<String, String> aliases,
      List<Split> splits,
      List<String> phases,
      String defaultPhase,
      boolean modelsOnly,
      boolean needsGpu) {}

  /** {@code released} is false while its texts wait for a phase to open, or are secret. */
  public record Split(
      String name,
      int items,
      boolean labelled,
      boolean tagged,
      boolean released,
      boolean secretTexts) {}

  /**
   * {@code results} is what entrants see now, which another phase on the same items can restrict.
   * {@code closes} is the deadline of the caller's team, which is {@code extended} if it has its
   * own.
   */
  public record Phase(
      String slug,
      String title,
      String split,
      State state,
      @Nullable Instant opens,
      @Nullable Instant closes,
      boolean extended,
      String zone,
      Results results,
      Counts counts,
      @Nullable Integer runs,
      @Nullable Integer runsPerDay) {}

  /** Where a phase stands. */
  public enum State {
    UPCOMING,
    OPEN,
    CLOSED,
    PUBLISHED
  }

  public Track track(String slug) {
    return Typed.oneOf("track", slug, tracks, Track::slug);
  }

  public Phase phase(String slug) {
    return Typed.oneOf("phase", slug, phases, Phase::slug);
  }
}
