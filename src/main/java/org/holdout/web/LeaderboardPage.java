package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.holdout.formats.Bibtex;
import org.holdout.leaderboards.Boards;
import org.holdout.protocol.Audience;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Json;
import org.holdout.protocol.Leaderboard;
import org.jspecify.annotations.Nullable;

/** One track's board, on the site or inside another one's page. */
@Named
@RequestScoped
@At(path = At.TRACK, view = "leaderboard", kept = true)
@At(path = At.TRACK + "/leaderboard", view = "leaderboard", kept = true)
@At(path = At.TRACK + "/final/{phase}/{edition}", view = "leaderboard", kept = true)
@At(path = At.TRACK + "/embed", view = "embed", kept = true, embedded = true)
@At(path = At.TRACK + "/live", view = "live", kept = true, embedded = true)
public class LeaderboardPage implements Page {
  private static final int MOST_NAMED = 6;

  private record Shown(BoardQuery query, Leaderboard board, Scale scale) {}

  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Boards boards;
  private @Nullable Shown shown;

  @Override
  public void load() {
    here.load();
    BoardQuery query = BoardQuery.of(visit::parameter).with("phase", here.getPhase().slug());
    if (visit.hasSegment("edition")) {
      query = query.with("edition", visit.segment("edition"));
    }
    if (query.page() == 0) {
      query = query.with("page", "1");
    }
    Leaderboard board = boards.of(visit.getCaller(), here.getTask(), here.getTrack().slug(), query);
    shown = new Shown(query, board, Scale.of(board));
  }

  public Leaderboard getBoard() {
    return Objects.requireNonNull(shown).board;
  }

  public BoardQuery getQuery() {
    return Objects.requireNonNull(shown).query;
  }

  public Scale getScale() {
    return Objects.requireNonNull(shown).scale;
  }

  /** Changes when the board does, which is how the open page knows to redraw it. */
  public String getVersion() {
    return DigestUtils.sha256Hex(Json.write(getBoard())).substring(0, 16);
  }

  /**
   * What the open page polls. Entrants see a visitor's board, so in a rush it is drawn once for
   * all.
   */
  public String getSource() {
    return here.getTask().organizing() || here.getTask().listing() == Audience.DRAFT
        ? visit.getAddress()
        : here.path(here.getTrack(), "live") + getQuery().encoded();
  }

  /** For the embedded view: as many as {@code top} asks for, or ten. */
  public List<Leaderboard.Row> getTop() {
    return getBoard().rows().stream()
        .limit(Math.max(1, NumberUtils.toInt(visit.parameter("top"), 10)))
        .toList();
  }

  /** The first page of this view with one thing changed. */
  public String link(String parameter, String value) {
    return here.path(here.getTrack(), "leaderboard")
        + getQuery().with("page", "").with(parameter, value).encoded();
  }

  /** Every run can be too many for one file, so those go by page. */
  public String download(String format) {
    BoardQuery query = getQuery();
    return here.path(here.getTrack(), "leaderboard." + format)
        + (query.everyRun() ? query : query.with("page", "")).encoded();
  }

  public String getFrame() {
    return "<iframe src=\"%s\" title=\"Leaderboard\" width=\"720\" height=\"640\"></iframe>"
        .formatted(
            visit.absolute(
                here.path(here.getTrack(), "embed")
                    + getQuery().with("page", "").encoded().replace("&", "&amp;")));
  }

  public String permanentPath(int edition) {
    return here.path(here.getTrack(), "final/" + here.getPhase().slug() + "/" + edition);
  }

  /** For a published ranking. */
  public String getBibtex() {
    Leaderboard.Edition edition = Objects.requireNonNull(getBoard().edition());
    return Bibtex.misc(
        "%s-%s-%s".formatted(here.slug(), here.getTrack().slug(), edition.number()),
        "Organizers of " + here.getTask().title(),
        "%s, %s: %s".formatted(here.getTask().title(), here.getTrack().title(), edition.label()),
        edition.publishedAt(),
        visit.absolute(permanentPath(edition.number())));
  }

  public boolean isOwn(Leaderboard.Row row) {
    return row.kind() == Leaderboard.Kind.TEAM && row.name().equals(here.getTask().team());
  }

  /** What the rank ranges say about first place. */
  public String getLead() {
    List<String> first = getBoard().summary().couldBeFirst();
    if (first.size() < 2) {
      return first.isEmpty()
          ? ""
          : first.getFirst() + " is ahead of every other team by more than chance.";
    }
    return "%d teams could be first%s. The gaps between them are within chance."
        .formatted(first.size(), first.size() > MOST_NAMED ? "" : ": " + String.join(", ", first));
  }

  /** Why rows lack an interval that could have had one, which is the same for all of them. */
  public String getWhyNoIntervals() {
    Leaderboard board = getBoard();
    if (board.label() != null) {
      return "A single class has no interval.";
    }
    boolean lacking =
        board.rows().stream()
            .anyMatch(row -> row.intervals() != null && board.interval(row) == null);
    return !lacking
        ? ""
        : board.metric().needsProbabilities()
            ? "There is no interval for a metric of probabilities."
            : "The split or one of its classes has so few items that an interval would be too narrow, so none is shown.";
  }

  /** The baselines on the board, by source. */
  public List<ResultTable> getSources() {
    return ResultTable.of(
        getBoard().rows().stream()
            .map(Leaderboard.Row::citation)
            .filter(Objects::nonNull)
            .toList());
  }
}
