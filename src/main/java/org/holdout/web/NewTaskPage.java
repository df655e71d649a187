package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.holdout.protocol.ImportReport;
import org.holdout.tasks.TaskImport;
import org.jspecify.annotations.Nullable;

/** Creating a task from a task.yaml. */
@Named
@RequestScoped
@At(path = "/new-task", view = "new-task")
public class NewTaskPage implements Page {
  @Inject Visit visit;
  @Inject TaskImport importer;
  private @Nullable ImportReport report;

  @Override
  public void load() {
    visit.getCaller().requireOrganizer();
  }

  public @Nullable ImportReport getReport() {
    return report;
  }

  public void create() throws IOException {
    visit.attempt(() -> report = importer.create(visit.getCaller(), visit.form().files()));
  }
}
