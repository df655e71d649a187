package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Objects;
import org.holdout.protocol.Analysis;
import org.holdout.protocol.SubmissionView;
import org.holdout.submissions.Analyses;
import org.holdout.submissions.Submissions;
import org.jspecify.annotations.Nullable;

/** The texts that a run got wrong. */
@Named
@RequestScoped
@At(path = At.SUBMISSION + "/mistakes", view = "mistakes")
public class MistakesPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Submissions submissions;
  @Inject Analyses analyses;
  private Analysis.@Nullable Mistakes mistakes;

  @Override
  public void load() {
    SubmissionView run = submissions.get(visit.getCaller(), getSubmission());
    here.load(run.task(), run.track(), run.phase());
    mistakes = analyses.mistakes(visit.getCaller(), run.id(), visit::parameter);
  }

  public long getSubmission() {
    return Long.parseLong(visit.segment("submission"));
  }

  public Analysis.@Nullable Mistakes getMistakes() {
    return mistakes;
  }

  public String asked(String parameter) {
    return Objects.toString(visit.parameter(parameter), "");
  }
}
