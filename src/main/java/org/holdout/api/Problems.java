package org.holdout.api;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.List;
import org.holdout.protocol.Problem;
import org.holdout.protocol.Refusal;
import org.holdout.storage.Outages;

/** Answers every error as an RFC 9457 problem document, and never with a stack trace. */
@ApplicationScoped
public class Problems implements ExceptionMapper<Throwable> {
  static final String MEDIA_TYPE = "application/problem+json";

  @Inject Outages outages;

  @Override
  public Response toResponse(Throwable error) {
    Problem problem = describe(error);
    var response = Response.status(problem.status()).type(MEDIA_TYPE).entity(problem);
    if (problem.status() == 401) {
      response.header(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
    }
    if (error instanceof NotAllowedException wrongMethod) {
      response.allow(wrongMethod.getResponse().getAllowedMethods());
    }
    return response.build();
  }

  private Problem describe(Throwable error) {
    if (error instanceof Refusal refusal) {
      return refusal.problem();
    }
    if (error instanceof WebApplicationException routing
        && routing.getResponse().getStatus() < 500) {
      Response.StatusType status = routing.getResponse().getStatusInfo();
      return new Problem(
          status.getReasonPhrase(),
          status.getStatusCode(),
          "The API has no route for this request.",
          List.of());
    }
    return outages.explain(error);
  }
}
