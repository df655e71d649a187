package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.holdout.organizing.Twins;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Membership;
import org.holdout.protocol.Remedy;
import org.holdout.storage.ReceivedForm;
import org.holdout.submissions.Envelope;
import org.holdout.submissions.Intake;
import org.holdout.submissions.TypedHints;
import org.holdout.tasks.Deadlines;
import org.holdout.tasks.Memberships;
import org.holdout.tasks.TeamRemedies;
import org.jspecify.annotations.Nullable;

/** A task's teams, and what its organizers do about them. */
@Named
@RequestScoped
@At(path = At.TASK + "/manage/teams", view = "manage-teams")
@At(path = At.TASK + "/manage/remedies", view = "manage-remedies")
public class TeamsPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Form form;
  @Inject Browsing browsing;
  @Inject Memberships memberships;
  @Inject TeamRemedies remedies;
  @Inject Deadlines deadlines;
  @Inject Intake intake;
  @Inject Twins twins;
  private List<Membership> teams = List.of();
  private Browsing.@Nullable Part<Membership> shown;
  private @Nullable List<Twins.Group> alike;

  @Override
  public void load() {
    here.load();
    teams = memberships.all(visit.getCaller(), here.slug());
    shown =
        browsing.part(
            teams.stream()
                .filter(team ->
                    browsing.finds(
                        team.team(), team.affiliation(), String.join(" ", team.members())))
                .sorted(Comparator.comparing(team -> team.state() != Membership.State.PENDING))
                .toList(),
            BoardQuery.PAGE_SIZE);
    form.getTyped().putAll(Map.of("phase", here.getPhase().slug(), "ranked", "true"));
  }

  /** Those that wait for approval come first. */
  public Browsing.@Nullable Part<Membership> getTeams() {
    return shown;
  }

  public List<String> named(String state) {
    return teams.stream()
        .filter(team -> state.contains(team.state().name()))
        .map(Membership::team)
        .toList();
  }

  /** Those that are approved, after an empty choice. */
  public List<String> getAnyTeam() {
    return Stream.concat(Stream.of(""), named("APPROVED").stream()).toList();
  }

  public List<Twins.Group> getAlike() {
    if (alike == null) {
      alike = twins.of(visit.getCaller(), here.slug());
    }
    return alike;
  }

  public void approve() throws IOException {
    here.act(
        "/manage/teams",
        () -> remedies.approve(visit.getCaller(), here.slug(), visit.form().all("approved")));
  }

  public void disqualify() throws IOException {
    here.act(
        "/manage/teams", () -> remedies.disqualify(visit.getCaller(), here.slug(), form.remedy()));
  }

  public void reinstate() throws IOException {
    here.act(
        "/manage/teams", () -> remedies.reinstate(visit.getCaller(), here.slug(), form.remedy()));
  }

  public void merge() throws IOException {
    here.act("/manage/teams", () -> remedies.merge(visit.getCaller(), here.slug(), form.remedy()));
  }

  public void unmerge() throws IOException {
    here.act(
        "/manage/teams", () -> remedies.unmerge(visit.getCaller(), here.slug(), form.remedy()));
  }

  public void extend() throws IOException {
    here.act("/manage/log", () -> deadlines.extend(visit.getCaller(), here.slug(), form.remedy()));
  }

  public void grantRun() throws IOException {
    here.act(
        "/manage/log", () -> deadlines.grantRun(visit.getCaller(), here.slug(), form.remedy()));
  }

  public void enterLate() throws IOException {
    visit.attempt(() -> {
      ReceivedForm sent = visit.form();
      var envelope =
          Envelope.of(
              visit.getCaller(),
              here.slug(),
              Remedy.need("The track", sent.first("track")),
              here.getPhase().slug(),
              sent,
              sent.first("key"));
      visit.redirect(
          "/submissions/"
              + intake
                  .submit(envelope, sent.files(), null, TypedHints.of(null, null, List.of()))
                  .id());
    });
  }
}
