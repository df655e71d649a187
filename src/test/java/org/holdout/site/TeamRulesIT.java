package org.holdout.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import org.holdout.protocol.Membership;
import org.holdout.protocol.Quota;
import org.holdout.protocol.SubmissionView;
import org.holdout.protocol.TaskView;
import org.junit.jupiter.api.Test;

/** Teams, their quota, and which of their runs counts. */
class TeamRulesIT {
  private static final Map<String, String> WHY = Map.of("reason", "As agreed");

  private final Site site = Site.shared();
  private final Client organizer = site.organizer();

  TeamRulesIT() throws Exception {}

  private Reviews task(String phase) throws Exception {
    return Reviews.create(organizer, "{slug: open, split: test, %s}".formatted(phase));
  }

  private static List<Client.Answer> atOnce(int count, Callable<Client.Answer> request)
      throws Exception {
    try (var threads = Executors.newFixedThreadPool(count)) {
      return threads.invokeAll(Collections.nCopies(count, request)).stream()
          .map(answer -> answer.resultNow())
          .toList();
    }
  }

  private Client invited(Reviews task, Client member) throws Exception {
    Client colleague = site.participant();
    colleague
        .post(
            task.route("join"),
            new Membership.Request(
                true, null, null, member.get(task.route("team")).as(Membership.class).invitation()))
        .done();
    return colleague;
  }

  @Test
  void twentyUploadsOfTwoMembersForTheLastSlotAdmitOneAndAnOrganizerCanGrantAnother()
      throws Exception {
    Reviews task = task("results: blind, runs: 2");
    Client founder = task.team(site, "Pair");
    Client colleague = invited(task, founder);
    task.send(founder, 10);

    List<Client.Answer> answers =
        atOnce(
            20,
            () ->
                (ThreadLocalRandom.current().nextBoolean() ? founder : colleague)
                    .submit(task.submissions(), Reviews.run(20)));

    assertThat(answers).map(Client.Answer::status).containsOnly(201, 429).containsOnlyOnce(201);
    colleague.post(task.route("team/leave"), Map.of()).refused(409);
    assertThat(colleague.get(task.route("tracks/polar/quota")).as(Quota.class).left()).isEqualTo(2);
    organizer
        .post(task.route("extra-runs"), Map.of("team", "pair", "track", "main", "phase", "open"))
        .refused(422);
    organizer
        .post(
            task.route("extra-runs"),
            Map.of("team", "pair", "track", "main", "phase", "open", "reason", "Our fault"))
        .done();
    task.send(colleague, 30);
    colleague.submit(task.submissions(), Reviews.run(40)).refused(429);
  }

  @Test
  void aRequestThatIsSentAgainMakesOneSubmissionEvenForTheLastSlot() throws Exception {
    Reviews task = task("results: full, runs: 2");
    Client team = site.participant();
    for (int right : List.of(10, 20)) {
      Map<String, byte[]> file = Map.of("run.csv", Reviews.run(right).getBytes(UTF_8));

      assertThat(
              atOnce(6, () -> team.upload(task.submissions(), file, "Idempotency-Key", "the same"))
                  .stream()
                  .map(answer -> answer.as(SubmissionView.class).id())
                  .distinct())
          .hasSize(1);
    }
    assertThat(task.stored(site)).hasSize(2);
  }

  @Test
  void aTeamChoosesAndWithdrawsAndAChangedRuleChangesTheBoardAtOnce() throws Exception {
    Reviews task = task("results: full, counts: chosen, runs: 3");
    Client team = task.team(site, "A");
    long first = task.send(team, 150).id();
    long best = task.send(team, 270).id();
    assertThat(task.send(team, 30).standing().counts()).isTrue();
    site.participant().post("/submissions/" + first + "/choose", Map.of()).refused(404);

    assertThat(
            team.post("/submissions/" + first + "/choose", Map.of())
                .as(SubmissionView.class)
                .verdict())
        .contains("the run that counts");
    assertThat(task.ranking(team, "")).containsExactly("1 A 0.5000");
    organizer
        .put(
            "/tasks/" + task.slug(),
            organizer.get(task.route("task.yaml")).done().replace("counts: chosen", "counts: best"))
        .done();
    assertThat(task.ranking(team, "")).containsExactly("1 A 0.9000");
    site.runAs(team.token(), "withdraw", best).done();
    assertThat(task.ranking(team, "")).containsExactly("1 A 0.5000");
    organizer.post("/submissions/" + first + "/withdraw", WHY).done();
    team.post("/submissions/" + first + "/restore", Map.of()).refused(403);
    team.submit(task.submissions(), Reviews.run(1)).refused(429);
    assertThat(organizer.get(task.route("log")).done())
        .contains("phases open counts from chosen to best");
  }

  @Test
  void teamsWaitForTermsAndApprovalAndAnInvitationCanBeReplaced() throws Exception {
    Reviews task = Reviews.create(organizer, Reviews.OPEN, "approval: true\nterms: Be fair.");
    Client stranger = site.participant();
    stranger.post(task.route("join"), Map.of("accept_terms", false)).refused(403);
    Client one = task.team(site, "One");
    Client two = task.team(site, "Two");
    stranger.post(task.route("join"), new Membership.Request(true, "ONE", null, null)).refused(409);
    assertThat(one.get(task.route("tracks/main/data/test.csv")).refused(403).detail())
        .contains("approval");
    one.submit(task.submissions(), Reviews.run(1)).refused(403);
    one.post(task.route("teams/approve"), Map.of("teams", List.of("One"))).refused(403);

    organizer
        .post(task.route("teams/disqualify"), Map.of("team", "One", "reason", "A slip"))
        .done();
    organizer.post(task.route("teams/reinstate"), Map.of("team", "One", "reason", "A slip")).done();
    assertThat(one.get(task.route("team")).as(Membership.class).state())
        .isEqualTo(Membership.State.PENDING);

    site.runAs(organizer.token(), "manage", "approve", task.slug()).done();
    task.send(one, 1);
    String link = one.get(task.route("team")).as(Membership.class).invitation();
    assertThat(
            two.post(task.route("join"), new Membership.Request(false, null, null, link))
                .as(Membership.class)
                .members())
        .hasSize(2);
    one.post(task.route("team/invitation"), Map.of()).done();
    stranger.post(task.route("join"), new Membership.Request(true, null, null, link)).refused(404);
    assertThat(organizer.get(task.route("teams")).as(Membership.Listing.class).teams())
        .map(Membership::team)
        .containsExactly("One");
  }

  @Test
  void identicalPredictionsAreFlaggedAndAMergeIsUndone() throws Exception {
    Reviews task = task("results: full, runs: 2");
    Client one = task.team(site, "One");
    Client two = task.team(site, "Two");
    task.send(one, 150);
    task.send(two, 150);
    task.send(two, 240);
    assertThat(organizer.get(task.route("teams/alike")).done())
        .containsOnlyOnce("\"teams\":[\"One\",\"Two\"]")
        .contains("\"constant\":false");

    organizer
        .post(
            task.route("teams/merge"), Map.of("team", "Two", "into", "One", "reason", "One person"))
        .done();
    assertThat(task.ranking(one, "")).containsExactly("1 One 0.8000");
    one.submit(task.submissions(), Reviews.run(1)).refused(429);
    organizer
        .post(task.route("teams/unmerge"), Map.of("team", "Two", "reason", "Two after all"))
        .done();
    assertThat(task.ranking(one, "")).containsExactly("1 Two 0.8000", "2 One 0.5000");
    assertThat(two.get(task.route("team")).as(Membership.class).team()).isEqualTo("Two");
  }

  @Test
  void runsThatErrAlikeOnOtherItemsAreNotFlagged() throws Exception {
    Reviews task = task("results: full");
    for (int item : List.of(Reviews.GOLD.indexOf("bad"), Reviews.GOLD.lastIndexOf("bad"))) {
      site.participant()
          .submit(
              task.submissions(),
              Reviews.run(300).replace("r" + item + ",bad", "r" + item + ",good"))
          .done();
    }

    assertThat(organizer.get(task.route("teams/alike")).done()).isEqualTo("{\"groups\":[]}");
  }

  @Test
  void afterTheDeadlineOnlyAnOrganizerEntersOrWithdrawsARun() throws Exception {
    Reviews task = task("results: full, closes: 2020-01-01T00:00:00Z");
    Client team = task.team(site, "Late");
    team.submit(task.submissions(), Reviews.run(300)).refused(403);
    team.submit(task.submissions() + "?for_team=Late&reason=Please", Reviews.run(300)).refused(403);

    organizer
        .submit(task.submissions() + "?for_team=Late&ranked=false&reason=By+mail", Reviews.run(300))
        .done();
    assertThat(task.ranking(team, "")).isEmpty();
    long ranked =
        organizer
            .submit(task.submissions() + "?for_team=Late&reason=Our+fault", Reviews.run(150))
            .as(SubmissionView.class)
            .id();
    assertThat(task.board(team).rows())
        .filteredOn(row -> row.entry() != null)
        .singleElement()
        .matches(row -> row.entry().late());
    team.post("/submissions/" + ranked + "/withdraw", WHY).refused(403);
    organizer.post("/submissions/" + ranked + "/withdraw", WHY).done();
    assertThat(organizer.get(task.route("log")).done())
        .contains("By mail", "not ranked", "Withdrew");
  }

  @Test
  void aDeletedAccountLeavesItsRunsButNotItsNameAndNoTaskWithoutAnOrganizer() throws Exception {
    Reviews task = task("results: full");
    String name = task.send(site.participant(), 150).team();
    String host = organizer.get("/tasks/" + task.slug()).as(TaskView.class).organizers().getFirst();

    site.administrator().post("/accounts/" + name + "/delete", Map.of()).done();

    assertThat(task.ranking(organizer, "")).singleElement().asString().startsWith("1 Former team ");
    assertThat(
            site.administrator()
                .post("/accounts/" + host + "/delete", Map.of())
                .refused(409)
                .detail())
        .contains("only organizer");
  }

  @Test
  void namesAndMethodsStayTextInEveryExport() throws Exception {
    Reviews task = task("results: full");
    Client team = task.team(site, "=SUM(A1) \\input{x} | <b>_ தமிழ்👍");
    long id = task.send(team, 150).id();
    team.post("/submissions/" + id + "/note", Map.of("links", List.of("javascript:boom()")))
        .refused(422);
    team.post("/submissions/" + id + "/note", Map.of("name", "@run", "method", "+cmd")).done();

    for (String csv :
        List.of("tracks/main/leaderboard.csv", "reports/teams.csv", "reports/scores.csv")) {
      assertThat(organizer.get(task.route(csv)).done())
          .contains("'=SUM(A1)", "தமிழ்👍")
          .doesNotContainPattern("(?m)(^|,)\"?[=@+]");
    }
    assertThat(site.visitor().get(task.route("tracks/main/leaderboard.tex")).done())
        .contains(
            "1 & =SUM(A1) \\textbackslash{}input\\{x\\} \\textbar{} \\textless{}b\\textgreater{}\\_ \\ifdefined\\Umathchar{}தமிழ்👍\\else?\\fi{} & 0.5000 &");
    assertThat(site.run("leaderboard", task.slug() + "/main", "--format=markdown").done())
        .contains("| 1 | =SUM(A1) \\\\input{x} \\| \\<b\\>\\_ தமிழ்👍 | 0.5000 |");
  }
}
