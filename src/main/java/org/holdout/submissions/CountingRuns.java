package org.holdout.submissions;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.hibernate.jpa.HibernateHints;
import org.holdout.protocol.Json;
import org.holdout.protocol.RunNote;
import org.holdout.protocol.SubmissionView;
import org.holdout.tasks.Contest;
import org.jspecify.annotations.Nullable;

/** The one rule for which of a team's runs stands on a board. */
@ApplicationScoped
@Transactional
public class CountingRuns {
  /**
   * A run on a board, out of the {@code runs} of its team that could count.
   *
   * @param tookLead whether it beat all the teams' earlier runs. Only {@link #onBoard} asks that.
   */
  public record Run(
      String team,
      boolean reference,
      long submission,
      SubmissionView.Kind kind,
      Instant receivedAt,
      long runs,
      boolean counts,
      boolean tookLead,
      @Nullable String execution,
      String note,
      boolean late,
      Evaluation evaluation) {
    /** Reference models share one team, so each goes by its own name. */
    public String name() {
      return reference ? Json.read(note, RunNote.class).name() : team;
    }
  }

  /** What a board lists, and the runs that took the lead, whether listed or not. */
  public record Listed(List<Run> runs, List<Run> leaders) {}

  private static final String ELIGIBLE =
      """
      from Submission s join Evaluation e on e.submissionId = s.id
      where s.track.id = :track and s.phase.id = :phase and e.splitId = :split
        and not s.withdrawn and s.ranked and s.team.state in (APPROVED, REFERENCE)\
      """;

  private static final String LISTED = "r.place = 1 or r.state = REFERENCE";

  /** In place of {@link #leads}, which takes a second sort of all runs. */
  private static final String NOT_ASKED = "0";

  @PersistenceContext EntityManager entities;

  /** The teams' counting runs. Like all these lists, in order of receipt, which orders a tie. */
  public List<Run> of(Contest contest) {
    return inOrder(runs(contest, NOT_ASKED, "r.place = 1 and r.state = APPROVED"));
  }

  /** The same with the reference models. */
  public List<Run> withReferences(Contest contest) {
    return inOrder(runs(contest, NOT_ASKED, LISTED));
  }

  /**
   * What {@link #withReferences} gives, and who led.
   *
   * @param everyRun whether to list the teams' other runs too
   * @param onPublicPart where the lead is taken, if not on the decisive part
   */
  public Listed onBoard(Contest contest, boolean everyRun, boolean onPublicPart) {
    // Equalities, which PostgreSQL rightly takes for rare. It would scan two tables for flags.
    String wanted = everyRun ? "true" : LISTED + " or r.leads = 1";
    List<Run> found = inOrder(runs(contest, leads(contest, onPublicPart), wanted));
    return new Listed(
        found.stream().filter(run -> everyRun || run.counts || run.reference).toList(),
        found.stream().filter(Run::tookLead).toList());
  }

  /** Those of these submissions that are among the board's runs. */
  public List<Run> among(Contest contest, List<Long> submissions) {
    return inOrder(
        runs(contest, NOT_ASKED, "r.submission in :ids").setParameter("ids", submissions));
  }

  private static String leads(Contest contest, boolean onPublicPart) {
    String merit =
        (contest.track().metric().lowerIsBetter() ? "-" : "")
            + (onPublicPart ? "e.publicScore" : "e.finalScore");
    return """
    case when s.team.state = REFERENCE or %s <= max(%<s) filter (where s.team.state = APPROVED) over (
      order by s.receivedAt, s.id rows between unbounded preceding and 1 preceding) then 0 else 1 end\
    """
        .formatted(merit);
  }

  private TypedQuery<Run> runs(Contest contest, String leads, String wanted) {
    return query(
        """
        select s.team.name, r.state = REFERENCE, s.id, s.kind, s.receivedAt, r.runs, r.place = 1, r.leads = 1,
          s.execution, s.note, s.late, chosen
        from (
          select e.id as evaluation, s.id as submission, s.team.state as state,
            count(*) over (partition by s.team.id) as runs,
            row_number() over (partition by s.team.id order by %s) as place,
            %s as leads
          %s) r
        join Evaluation chosen on chosen.id = r.evaluation join Submission s on s.id = r.submission
        where %s\
        """
            .formatted(preferred(contest), leads, ELIGIBLE, wanted),
        Run.class,
        contest);
  }

  /** Here, because the database would sort many such wide rows on its disk. */
  private static List<Run> inOrder(TypedQuery<Run> runs) {
    return runs.getResultList().stream()
        .sorted(Comparator.comparing(Run::receivedAt).thenComparingLong(Run::submission))
        .toList();
  }

  /** The submissions that count for these teams. */
  List<Long> idsOf(Contest contest, Collection<Long> teams) {
    return query(
            """
            select r.submission from (
              select s.id as submission, row_number() over (partition by s.team.id order by %s) as place
              %s and s.team.state = APPROVED and s.team.id in :teams) r
            where r.place = 1\
            """
                .formatted(preferred(contest), ELIGIBLE),
            Long.class,
            contest)
        .setParameter("teams", teams)
        .getResultList();
  }

  private static String preferred(Contest contest) {
    return switch (contest.phase().counts()) {
      // It never looks at the private part, or the choice itself would reveal that.
      case BEST ->
          "coalesce(e.publicScore, e.finalScore) %s, s.receivedAt, s.id"
              .formatted(contest.track().metric().lowerIsBetter() ? "asc" : "desc");
      case LAST -> "s.receivedAt desc, s.id desc";
      case CHOSEN -> "s.chosen desc, s.receivedAt desc, s.id desc";
    };
  }

  private <T> TypedQuery<T> query(String hql, Class<T> row, Contest contest) {
    return entities
        .createQuery(hql, row)
        // Or each later query would first compare every loaded run with a copy of it.
        .setHint(HibernateHints.HINT_READ_ONLY, true)
        .setParameter("track", contest.track().id())
        .setParameter("phase", contest.phase().id())
        .setParameter("split", contest.split().id());
  }
}
