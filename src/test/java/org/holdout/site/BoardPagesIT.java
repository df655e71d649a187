package org.holdout.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.site.Chromium.photograph;
import static org.holdout.site.InBrowser.follow;
import static org.holdout.site.InBrowser.press;
import static org.holdout.site.InBrowser.text;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.holdout.protocol.NewAccount;
import org.holdout.protocol.SubmissionView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reading boards, runs and reviews in a browser. */
class BoardPagesIT {
  private static final String MARKUP = "</script><b>ಕನ್ನಡ";

  @AutoClose private static Chromium chromium;
  private final Site site = Site.shared();

  BoardPagesIT() throws Exception {}

  @BeforeAll
  static void startTheBrowser() throws Exception {
    chromium = new Chromium();
  }

  @AfterEach
  void nothingWentWrongOutOfSight() {
    assertThat(chromium.troubles()).isEmpty();
  }

  @Test
  void aVisitorFindsABoardWatchesItChangeAndComparesTwoRuns() throws Exception {
    Reviews task = Reviews.create(site.organizer(), Reviews.OPEN);
    task.send(task.team(site, "Early"), 200);
    task.send(task.team(site, MARKUP), 240);
    Page page = chromium.window(site);
    page.navigate("/");
    page.getByLabel("Search the tasks").fill(task.slug().toUpperCase(Locale.ROOT));
    press(page, "Search");
    assertThat(page.locator("article").allInnerTexts())
        .singleElement()
        .asString()
        .contains(MARKUP, "0.8000");

    follow(page, "main");
    assertThat(
            page.evaluate(
                "Object.values(Chart.instances)[0].data.datasets[0].data.map(point => point.name)"))
        .isEqualTo(List.of("Early", MARKUP));
    task.send(task.team(site, "Late"), 242);
    page.getByText("2 teams could be first: Late, " + MARKUP).waitFor();
    photograph(page, "board-live");
    page.getByLabel("Ranked by").selectOption("f1:fair");
    page.getByLabel("Show").selectOption("teams");
    press(page, "Apply");
    assertThat(page.locator("#board thead").innerText()).contains("F1 of fair");
    assertThat(page.locator("#board tbody tr").count()).isEqualTo(3);

    follow(page, "Compare two runs");
    assertThat(page.locator("#verdict").innerText())
        .isEqualTo("These items cannot tell Late and %s apart.".formatted(MARKUP));
    page.getByLabel("Run B").selectOption("Early, 0.6667");
    press(page, "Compare");
    assertThat(page.locator("#verdict").innerText()).isEqualTo("Late is better than Early.");
    photograph(page, "compare");

    page.navigate(task.route("tracks"));
    assertThat(page.locator("#tracks tbody tr").first().innerText())
        .contains("Late", "0.8067", "rank 1 (1–2)");
    photograph(page, "tracks");
    assertThat(page.context().cookies()).isEmpty();
  }

  @Test
  void anEntrantsOwnRowStaysMarkedAsTheBoardChanges() throws Exception {
    Reviews task = Reviews.create(site.organizer(), Reviews.OPEN);
    NewAccount account = site.account(false);
    Page page = InBrowser.signedIn(chromium.window(site), account);
    var team = site.clientOf(account);
    task.send(team, 100);
    page.navigate(task.route("tracks/main/leaderboard"));

    long better = task.send(team, 150).id();

    page.locator("tr.own a[href='/submissions/%d']".formatted(better)).waitFor();
    assertThat(page.locator("tr.own").innerText()).contains(account.name(), "0.5000");
  }

  @Test
  void anOrganizerFindsATeamAmongManyAndSeesFirstThoseThatWait() throws Exception {
    NewAccount account = site.account(true);
    Page page = InBrowser.signedIn(chromium.window(site), account);
    Reviews task = Reviews.create(site.clientOf(account), Reviews.OPEN, "approval: true");
    task.team(site, "Zz & co");
    site.sql(
        """
        insert into team (task_id, name, affiliation, state, admitted, invitation, created_at)
        select id, 'Team ' || n, 'College ' || n % 60, 'APPROVED', true, gen_random_uuid(), now()
        from task, generate_series(100, 219) n where slug = '\
        """
            + task.slug()
            + "' returning id");
    Locator rows = page.locator("[id$=teams] tbody tr");

    page.navigate(task.route("manage/teams"));
    assertThat(rows.allInnerTexts()).hasSize(100).first().asString().contains("Zz & co", "pending");
    follow(page, "Next");
    assertThat(page.getByText("Approve the ticked teams").count()).isZero();
    follow(page, "Previous");
    press(page, "Approve the ticked teams");
    page.navigate(task.route("manage/teams?page=9"));
    assertThat(text(page)).contains("Page 2 of 2");
    assertThat(rows.allInnerTexts()).hasSize(21).last().asString().contains("Zz & co", "approved");

    page.getByLabel("Search the teams").fill("college 59");
    press(page, "Search");
    assertThat(rows.allInnerTexts())
        .map(row -> row.substring(0, 8))
        .containsExactly("Team 119", "Team 159", "Team 179");
    photograph(page, "manage-teams-searched");
  }

  @Test
  void theApiCanBeBrowsedAndTried() {
    Page page = chromium.window(site);
    page.navigate("/api");
    page.getByText("Whether anyone can register").waitFor();
    photograph(page, "api");

    page.getByText("Whether anyone can register").click();
    page.getByText("Try it out").click();
    page.getByText("Execute").click();

    assertThat(page.locator(".live-responses-table").innerText()).contains("200", "\"open\": true");
  }

  @Test
  void anOrganizerReadsARunsMistakesAndFixesALabelThatNoEmbeddedViewShows() throws Exception {
    NewAccount account = site.account(true);
    Page page = InBrowser.signedIn(chromium.window(site), account);
    Reviews task =
        Reviews.create(
            site.clientOf(account),
            "{slug: open, split: test, results: public-part}",
            "public_seed: 4");
    task.enter(site, Map.of("First", 297, "Second", 280));
    long run =
        task.team(site, "Third")
            .submit(task.submissions(), Reviews.withProbabilities(200))
            .as(SubmissionView.class)
            .id();

    page.navigate("/submissions/" + run);
    assertThat(
            page.evaluate(
                "Object.values(Chart.instances)[0].data.datasets.map(curve => curve.label)"))
        .isEqualTo(List.of("bad", "fair", "good", "Chance"));
    assertThat(page.locator("#bibtex").textContent()).contains("author = {{Third}}");
    String count = page.locator(".matrix a").first().innerText();
    follow(page, count);
    assertThat(text(page)).contains(count + " texts, the most confident first", "bekar");
    photograph(page, "mistakes");

    follow(page, "Manage");
    follow(page, "Review");
    assertThat(page.locator("#shake-up").innerText()).contains("of 3 teams");
    photograph(page, "review");
    page.getByLabel("Relabel r298").check();
    press(page, "Preview a fix of the ticked items");
    assertThat(text(page)).contains("1 relabelled", "r298");

    assertThat(
            page.navigate(task.route("tracks/main/leaderboard"))
                .headerValue("Content-Security-Policy"))
        .contains("frame-ancestors 'self'");
    assertThat(
            page.navigate(task.route("tracks/main/embed?top=2"))
                .headerValue("Content-Security-Policy"))
        .doesNotContain("frame-ancestors");
    assertThat(page.locator("#board tbody .figure").allInnerTexts())
        .as("rounded, as a visitor sees them")
        .hasSize(2)
        .allMatch(figure -> figure.matches("[01]\\.\\d{3}"));
    photograph(page, "embed");
  }
}
