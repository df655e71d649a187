package org.holdout.api;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import org.holdout.tasks.Revisions;

/**
 * Lets a caller's next request see what this one wrote. It runs after the commit and before the
 * answer.
 */
@ApplicationScoped
public class Writes implements ContainerResponseFilter {
  @Inject Revisions revisions;

  @Override
  public void filter(ContainerRequestContext request, ContainerResponseContext response) {
    if (!request.getMethod().equals("GET")) {
      revisions.mayHaveChanged();
    }
  }
}
