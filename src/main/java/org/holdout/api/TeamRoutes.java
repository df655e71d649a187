package org.holdout.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.holdout.accounts.Caller;
import org.holdout.organizing.Twins;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Membership;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Remedy;
import org.holdout.tasks.Memberships;
import org.holdout.tasks.TeamRemedies;
import org.jspecify.annotations.Nullable;

/** One's own team, and for organizers all of them. */
@Path("tasks")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class TeamRoutes {
  /** The teams to approve. */
  public record Names(@Nullable List<String> teams) {}

  /** Identical predictions across teams. */
  public record Alike(List<Twins.Group> groups) {}

  @PathParam("task")
  String task;

  @Inject Bearer bearer;
  @Inject Memberships memberships;
  @Inject TeamRemedies remedies;
  @Inject Twins twins;

  @POST
  @Path("{task}/join")
  @Described(
      value = "Founds a team, renames yours, or joins one by its invitation",
      takes = Membership.Request.class)
  public Membership join(InputStream body) throws IOException {
    return memberships.join(
        bearer.signedIn(), task, JsonBodies.read(body, Membership.Request.class, JsonBodies.SMALL));
  }

  @GET
  @Path("{task}/team")
  @Described("Your team")
  public Membership own() {
    return memberships
        .own(bearer.caller(), task)
        .orElseThrow(() -> Refusal.notFound("You are in no team of this task."));
  }

  @POST
  @Path("{task}/team/invitation")
  @Described("Replaces its invitation link")
  public Membership renewInvitation() {
    return memberships.renewInvitation(bearer.signedIn(), task);
  }

  @POST
  @Path("{task}/team/leave")
  @Described("Leaves a team that has not submitted")
  public void leave() {
    memberships.leave(bearer.signedIn(), task);
  }

  @GET
  @Path("{task}/teams")
  @Described("All teams")
  public Membership.Listing all() {
    return new Membership.Listing(memberships.all(bearer.caller(), task));
  }

  @GET
  @Path("{task}/teams/alike")
  @Described("Identical predictions across teams")
  public Alike alike() {
    return new Alike(twins.of(bearer.caller(), task));
  }

  @POST
  @Path("{task}/teams/approve")
  @Described(value = "Approves teams, by name", takes = Names.class)
  public void approve(InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    remedies.approve(
        caller,
        task,
        Objects.requireNonNullElse(
            JsonBodies.read(body, Names.class, Limits.MB).teams(), List.of()));
  }

  @POST
  @Path("{task}/teams/disqualify")
  @Described(value = "Disqualifies a team, for a reason", takes = Remedy.class)
  public void disqualify(InputStream body) throws IOException {
    remedies.disqualify(bearer.signedIn(), task, JsonBodies.remedy(body));
  }

  @POST
  @Path("{task}/teams/reinstate")
  @Described(value = "Undoes that", takes = Remedy.class)
  public void reinstate(InputStream body) throws IOException {
    remedies.reinstate(bearer.signedIn(), task, JsonBodies.remedy(body));
  }

  @POST
  @Path("{task}/teams/merge")
  @Described(value = "Merges a team into another, for a reason", takes = Remedy.class)
  public void merge(InputStream body) throws IOException {
    remedies.merge(bearer.signedIn(), task, JsonBodies.remedy(body));
  }

  @POST
  @Path("{task}/teams/unmerge")
  @Described(value = "Undoes that", takes = Remedy.class)
  public void unmerge(InputStream body) throws IOException {
    remedies.unmerge(bearer.signedIn(), task, JsonBodies.remedy(body));
  }
}
