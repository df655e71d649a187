package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.holdout.protocol.Membership;
import org.holdout.tasks.Memberships;
import org.jspecify.annotations.Nullable;

/** One's own team: founding it, its invitation link, and joining by another's. */
@Named
@RequestScoped
@At(path = At.TASK + "/team", view = "team")
public class TeamPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Form form;
  @Inject Memberships memberships;
  private @Nullable Membership team;
  private @Nullable String inviter;

  @Override
  public void load() {
    visit.getCaller().requireSignedIn();
    here.load();
    team = memberships.own(visit.getCaller(), here.slug()).orElse(null);
    String invitation = visit.parameter("invitation");
    inviter =
        invitation == null ? null : memberships.inviter(visit.getCaller(), here.slug(), invitation);
    if (team != null) {
      inviter = team.team().equals(inviter) ? null : inviter;
      form.getTyped().putAll(Map.of("name", team.team(), "affiliation", team.affiliation()));
    }
    form.getTyped().put("invitation", Objects.toString(invitation, ""));
  }

  public @Nullable Membership getTeam() {
    return team;
  }

  public @Nullable String getInviter() {
    return inviter;
  }

  public void join() throws IOException {
    var request =
        new Membership.Request(
            visit.form().all("terms").contains("true"),
            visit.parameter("name"),
            visit.parameter("affiliation"),
            visit.parameter("invitation"));
    here.act("/team", () -> memberships.join(visit.getCaller(), here.slug(), request));
  }

  public void renewInvitation() throws IOException {
    here.act("/team", () -> memberships.renewInvitation(visit.getCaller(), here.slug()));
  }

  public void leave() throws IOException {
    here.act("", () -> memberships.leave(visit.getCaller(), here.slug()));
  }
}
