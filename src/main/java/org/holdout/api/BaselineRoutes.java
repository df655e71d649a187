package org.holdout.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.holdout.tasks.Baselines;

/** A track's published results. */
@Path("tasks/{task}/tracks/{track}/baselines")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class BaselineRoutes {
  /** All of a track's baselines. */
  public record Listing(List<Baselines.Listed> baselines) {}

  @PathParam("task")
  String task;

  @PathParam("track")
  String track;

  @Inject Bearer bearer;
  @Inject Baselines baselines;

  @GET
  @Described(value = "A track's baselines", open = true)
  public Listing all() {
    return new Listing(baselines.of(bearer.caller(), task, track));
  }

  @POST
  @Described(
      value = "Adds baselines, from YAML or JSON",
      takes = String.class,
      gives = Listing.class,
      status = 201)
  public Response add(InputStream yaml) throws IOException {
    baselines.add(
        bearer.signedIn(),
        task,
        track,
        yaml.readNBytes(Baselines.MOST_BYTES + 1),
        "The file of baselines");
    return Response.status(Response.Status.CREATED).entity(all()).build();
  }

  @DELETE
  @Path("{id}")
  @Described("Removes one")
  public void remove(@PathParam("id") long id) {
    baselines.remove(bearer.caller(), task, track, id);
  }
}
