package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.holdout.protocol.Profile;
import org.holdout.tasks.Profiles;
import org.holdout.tasks.Tasks;
import org.jspecify.annotations.Nullable;

/** A track's downloads, what its public data is like, and for organizers the import's audit. */
@Named
@RequestScoped
@At(path = At.TRACK + "/data", view = "data")
public class DataPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Profiles profiles;
  @Inject Tasks tasks;
  private List<Profile> all = List.of();
  private List<String> audit = List.of();

  @Override
  public void load() {
    here.load();
    all = profiles.of(visit.getCaller(), here.getTask().slug(), here.getTrack().slug());
    if (here.getTask().organizing()) {
      audit = tasks.audit(visit.getCaller(), here.getTask().slug());
    }
  }

  public List<Profile> getProfiles() {
    return all;
  }

  /** The split that the address names, or else the first. */
  public @Nullable Profile getProfile() {
    return all.stream()
        .filter(profile -> profile.split().equals(visit.parameter("split")))
        .findFirst()
        .orElse(all.isEmpty() ? null : all.getFirst());
  }

  public List<String> getAudit() {
    return audit;
  }
}
