package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;
import org.holdout.organizing.GoldFixes;
import org.holdout.protocol.GoldFixView;
import org.holdout.protocol.TaskView;
import org.jspecify.annotations.Nullable;

/** Gold fixes: uploading one, seeing what it does, applying and undoing it. */
@Named
@RequestScoped
@At(path = At.TASK + "/manage/gold", view = "manage-gold")
@At(path = At.TASK + "/manage/gold/{fix}", view = "manage-fix")
public class GoldPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Form form;
  @Inject GoldFixes fixes;
  private List<GoldFixView> all = List.of();
  private @Nullable GoldFixView fix;

  @Override
  public void load() {
    here.load();
    form.getTyped().put("split", here.getPhase().split());
    if (visit.hasSegment("fix")) {
      fix = fixes.preview(visit.getCaller(), here.slug(), id());
    } else {
      all = fixes.all(visit.getCaller(), here.slug());
    }
  }

  private long id() {
    return NumberUtils.toLong(visit.segment("fix"));
  }

  public List<GoldFixView> getAll() {
    return all;
  }

  public @Nullable GoldFixView getFix() {
    return fix;
  }

  public List<String> getSplits() {
    return here.getTask().tracks().stream()
        .flatMap(track -> track.splits().stream())
        .map(TaskView.Split::name)
        .distinct()
        .toList();
  }

  public void propose() throws IOException {
    visit.attempt(() ->
        visit.redirect(
            here.getPath()
                + "/manage/gold/"
                + fixes.propose(visit.getCaller(), here.slug(), visit.form())));
  }

  public void apply(boolean applied) throws IOException {
    here.act(
        "/manage/gold",
        () -> fixes.apply(visit.getCaller(), here.slug(), id(), applied, form.remedy()));
  }
}
