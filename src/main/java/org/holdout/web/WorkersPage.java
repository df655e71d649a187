package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import org.holdout.protocol.WorkerView;
import org.holdout.runs.Workers;
import org.jspecify.annotations.Nullable;

/** The workers and their tokens. */
@Named
@RequestScoped
@At(path = "/workers", view = "workers")
public class WorkersPage implements Page {
  @Inject Visit visit;
  @Inject Form form;
  @Inject Workers workers;
  private List<WorkerView> listed = List.of();
  private WorkerView.@Nullable Issued issued;

  @Override
  public void load() {
    listed = workers.all(visit.getCaller());
  }

  public List<WorkerView> getWorkers() {
    return listed;
  }

  public WorkerView.@Nullable Issued getIssued() {
    return issued;
  }

  public void issue() throws IOException {
    visit.attempt(() -> issued = workers.issue(visit.getCaller(), form.text("worker")));
    load();
  }

  public void revoke() throws IOException {
    visit.attempt(() -> {
      workers.revoke(visit.getCaller(), form.chosenId());
      visit.confirm("The token was revoked.");
    });
    load();
  }
}
