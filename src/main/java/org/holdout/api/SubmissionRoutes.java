package org.holdout.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import org.holdout.accounts.Caller;
import org.holdout.protocol.Analysis;
import org.holdout.protocol.Remedy;
import org.holdout.protocol.RunNote;
import org.holdout.protocol.SubmissionView;
import org.holdout.protocol.Uncertainty;
import org.holdout.runs.Runs;
import org.holdout.storage.Download;
import org.holdout.submissions.Analyses;
import org.holdout.submissions.RunChoices;
import org.holdout.submissions.Submissions;

/** One submission. */
@Path("submissions/{id}")
@RequestScoped
public class SubmissionRoutes {
  @PathParam("id")
  long id;

  @Inject Bearer bearer;
  @Inject Submissions submissions;
  @Inject HttpServletRequest request;
  @Inject Analyses analyses;
  @Inject Runs runs;
  @Inject RunChoices choices;

  @GET
  @Produces(MediaType.APPLICATION_JSON)
  @Described("A submission, with its scores or its progress")
  public SubmissionView get() {
    return runs.follow(bearer.caller(), id);
  }

  @POST
  @Path("cancel")
  @Produces(MediaType.APPLICATION_JSON)
  @Described("Stops a model")
  public SubmissionView cancel() {
    return runs.cancel(bearer.caller(), id);
  }

  @GET
  @Path("predictions.csv")
  @Described(value = "The labels that were scored", gives = Download.class)
  public Response predictions() {
    return Api.download(submissions.predictions(bearer.caller(), id));
  }

  @GET
  @Path("file")
  @Described(value = "What was sent", gives = Download.class)
  public Response file() {
    return Api.download(submissions.file(bearer.caller(), id));
  }

  @POST
  @Path("note")
  @Produces(MediaType.APPLICATION_JSON)
  @Described(value = "Names and describes a run", takes = RunNote.class)
  public SubmissionView describe(InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    RunNote sent = JsonBodies.read(body, RunNote.class, JsonBodies.SMALL);
    return choices.describe(caller, id, RunNote.of(sent.name(), sent.method(), sent.links()));
  }

  @POST
  @Path("choose")
  @Produces(MediaType.APPLICATION_JSON)
  @Described(value = "Makes a run count. An organizer gives a reason.", takes = Remedy.class)
  public SubmissionView choose(InputStream body) throws IOException {
    return choices.choose(bearer.signedIn(), id, JsonBodies.remedy(body).reason());
  }

  @POST
  @Path("withdraw")
  @Produces(MediaType.APPLICATION_JSON)
  @Described(value = "Takes it off the board", takes = Remedy.class)
  public SubmissionView withdraw(InputStream body) throws IOException {
    return choices.withdraw(bearer.signedIn(), id, true, JsonBodies.remedy(body).reason());
  }

  @POST
  @Path("restore")
  @Produces(MediaType.APPLICATION_JSON)
  @Described(value = "Puts it back", takes = Remedy.class)
  public SubmissionView restore(InputStream body) throws IOException {
    return choices.withdraw(bearer.signedIn(), id, false, JsonBodies.remedy(body).reason());
  }

  @GET
  @Path("interval")
  @Produces(MediaType.APPLICATION_JSON)
  @Described("The 95% interval of its track's metric")
  public Uncertainty interval() {
    return submissions.uncertainty(bearer.caller(), id);
  }

  @GET
  @Path("analysis")
  @Produces(MediaType.APPLICATION_JSON)
  @Described("Its slices and ROC curves")
  public Analysis analysis() {
    return analyses.of(bearer.caller(), id);
  }

  @GET
  @Path("mistakes")
  @Produces(MediaType.APPLICATION_JSON)
  @Described(
      value = "The items that it got wrong, where their labels are public",
      query = "label predicted page")
  public Analysis.Mistakes mistakes() {
    return analyses.mistakes(bearer.caller(), id, request::getParameter);
  }

  @GET
  @Path("classes.{format}")
  @Described(value = "Its figures for each class, as a table", gives = Download.class)
  public Response classes(@PathParam("format") String format) {
    return Api.download(analyses.classes(bearer.caller(), id, format));
  }
}
