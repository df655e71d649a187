package org.holdout.api;

import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.Map;
import java.util.Set;
import org.holdout.storage.Download;
import org.holdout.storage.Sending;

/**
 * The API, under /api/v1. It takes bearer tokens only and no cookies, so no other site can ride on
 * it.
 */
public class Api extends Application {
  @Override
  public Set<Class<?>> getClasses() {
    return Set.of(
        TaskRoutes.class,
        TeamRoutes.class,
        OrganizerRoutes.class,
        GoldFixRoutes.class,
        TrackRoutes.class,
        BaselineRoutes.class,
        SubmissionRoutes.class,
        AdministrationRoutes.class,
        WorkerRoutes.class,
        SiteRoutes.class,
        JsonBodies.class,
        Writes.class,
        Problems.class);
  }

  @Override
  public Map<String, Object> getProperties() {
    return Map.of("jersey.config.server.wadl.disableWadl", true);
  }

  static Response download(Download file) {
    return Response.ok(
            (StreamingOutput) out -> file.content().accept(Sending.inPieces(out)),
            file.contentType())
        .header(HttpHeaders.CONTENT_DISPOSITION, file.disposition())
        .build();
  }
}
