// Keeps the part of the page that is marked data-live up to date. While nothing changes, that costs a 304.
(async () => {
  const {source, team} = document.querySelector('[data-live]').dataset;

  // The fresh rows are everybody's, so they do not know the reader's team.
  function markOwn(rows) {
    for (const name of rows.querySelectorAll('tr.team .name > span:first-child')) {
      if (name.textContent !== team) continue;
      name.closest('tr').classList.add('own');
      const {run} = name.dataset;
      if (run) name.replaceWith(Object.assign(document.createElement('a'), {href: `/submissions/${run}`, textContent: team}));
    }
  }

  function show(fresh) {
    const shown = document.querySelector('[data-live]');
    if (fresh.dataset.live === shown.dataset.live) return;
    markOwn(fresh);
    const focused = shown.contains(document.activeElement) && document.activeElement.textContent;
    for (const open of shown.querySelectorAll('details[open][id]')) fresh.querySelector('#' + open.id)?.setAttribute('open', '');
    shown.replaceWith(fresh);
    [...fresh.querySelectorAll('a, summary')].find(each => each.textContent === focused)?.focus({preventScroll: true});
  }

  for (let tag = ''; ; ) {
    await new Promise(done => setTimeout(done, 2000));
    if (document.hidden) continue;
    // While the server is away, the last board stays.
    const answer = await fetch(source, {cache: 'no-store', headers: {'If-None-Match': tag}}).catch(() => null);
    if (answer?.status !== 200) continue;
    const fresh = new DOMParser().parseFromString(await answer.text().catch(() => ''), 'text/html').querySelector('[data-live]');
    if (!fresh) continue;
    tag = answer.headers.get('ETag') ?? '';
    show(fresh);
  }
})();
