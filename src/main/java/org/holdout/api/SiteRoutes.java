package org.holdout.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import org.holdout.runs.Monitoring;

/** What the site says of itself. */
@Path("/")
@RequestScoped
public class SiteRoutes {
  @Inject Bearer bearer;
  @Inject Monitoring monitoring;

  @GET
  @Path("openapi.json")
  @Produces(MediaType.APPLICATION_JSON)
  @Described(value = "This document", open = true)
  public String openApi() {
    return new OpenApi().json();
  }

  @GET
  @Path("metrics")
  @Produces("text/plain; version=0.0.4; charset=UTF-8")
  @Described("Figures for Prometheus. It takes the metrics token, or an administrator's.")
  public String metrics() throws IOException {
    return monitoring.metrics(bearer.token().orElse(""));
  }
}
