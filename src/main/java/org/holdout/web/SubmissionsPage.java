package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;
import org.holdout.protocol.SubmissionView;
import org.holdout.submissions.Submissions;
import org.jspecify.annotations.Nullable;

/** A team's submissions to a task, or all of them for its organizers. */
@Named
@RequestScoped
@At(path = At.TASK + "/submissions", view = "submissions")
public class SubmissionsPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Submissions submissions;
  private List<SubmissionView> listed = List.of();

  @Override
  public void load() {
    here.load();
    listed =
        submissions.list(
            visit.getCaller(),
            here.getTask().slug(),
            NumberUtils.toLong(visit.parameter("before"), Long.MAX_VALUE));
  }

  public List<SubmissionView> getSubmissions() {
    return listed;
  }

  /** The id below which the next page starts, if there may be one. */
  public @Nullable Long getOlder() {
    return listed.size() == Submissions.PAGE_SIZE ? listed.getLast().id() : null;
  }
}
