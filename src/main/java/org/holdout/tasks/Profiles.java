package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import org.holdout.accounts.Caller;
import org.holdout.protocol.Json;
import org.holdout.protocol.Profile;

/** What a track's data is like. A split with hidden labels has no profile to show. */
@ApplicationScoped
@Transactional
public class Profiles {
  @PersistenceContext EntityManager entities;
  @Inject Tasks tasks;
  @Inject Teams teams;

  public List<Profile> of(Caller caller, String task, String trackSlug) {
    Track track = tasks.get(caller, task).track(trackSlug);
    var visibility = new Visibility(track.task, caller);
    boolean examples = visibility.showsExamples(teams.of(caller, track.task));
    return entities
        .createQuery(
            "select p.json from SplitProfile p where p.splitId in :splits order by p.splitId",
            String.class)
        .setParameter(
            "splits",
            track.dataset.splits.stream().filter(visibility::servesLabels).map(Split::id).toList())
        .getResultList()
        .stream()
        .map(json -> forTrack(Json.read(json, Profile.class), track, examples))
        .toList();
  }

  private static Profile forTrack(Profile all, Track track, boolean examples) {
    List<Profile.OfClass> classes =
        track.classes().scored().stream()
            .map(all.classes()::get)
            .map(of ->
                examples
                    ? of
                    : new Profile.OfClass(
                        of.label(), of.items(), of.meanWords(), of.words(), List.of()))
            .toList();
    return new Profile(
        all.split(),
        classes.stream().mapToInt(Profile.OfClass::items).sum(),
        classes,
        all.scripts(),
        all.mixing());
  }
}
