// Finds events by name, view or access, and steps through them.

const search = byId('search');
const inOrderOfTime = (a, b) => events.begin[a] - events.begin[b] || a - b;
let matches = [];

/** Marks the events that `keeps` accepts, or none if it is null. */
function showMatches(keeps) {
  const lanes = rows.filter((row) => row.type === 'lane');
  for (const row of lanes) row.matches = keeps && row.track.filter(keeps);
  matches = lanes.flatMap((row) => row.matches?.items ?? []).sort(inOrderOfTime);
  const count = matches.length;
  byId('matches').textContent = !keeps ? '' : count === 0 ? 'No match' : `${countInWords(count)} found; Enter goes to the next`;
  redraw();
}

function highlight(label, keeps) {
  search.value = printable(label);
  showMatches(keeps);
  setWindow(0, span);
  if (matches.length) scroller.scrollTop = rows[events.row[matches[0]]].top - view.height / 2;
  byId('timeline').scrollIntoView({block: 'nearest'});
  focusTimeline();
}

const namesOfEvents = new Set(events.name);

/** Takes the first of these that matches anything: a whole name, a whole view, a part of either, a part of an access. */
function matcherFor(query) {
  const isQuery = (text) => text.toLowerCase() === query;
  const holdsQuery = (text) => text.toLowerCase().includes(query);
  const never = () => false;
  for (const [nameTest, viewTest, accessTest] of [[isQuery, never, never], [never, isQuery, never], [holdsQuery, holdsQuery, never], [never, never, holdsQuery]]) {
    const names = texts.map((text, at) => namesOfEvents.has(at) && nameTest(text));
    const groups = report.implicit_copies.map((group) => viewTest(printable(group.view)) || accessTest(printable(accessOf(group))));
    const calls = texts.map(accessTest);
    const places = data.places.map((place) => accessTest(printable(place)));
    const keeps = (event) => names[events.name[event]] || groups[events.copyGroup[event]] || calls[events.call[event] - 1] || places[events.site[event] - 1];
    if (accessTest !== never || names.includes(true) || groups.includes(true)) return keeps;
  }
}

const searchForText = () => showMatches(search.value ? matcherFor(search.value.toLowerCase()) : null);

/** Goes to the first match after the selection, or to the last before it, and wraps around. */
function goToMatch(step) {
  if (!matches.length) return;
  const isBeyond = (event) => view.selected < 0 || inOrderOfTime(event, view.selected) * step > 0;
  const at = step > 0 ? Math.max(0, matches.findIndex(isBeyond)) : (matches.findLastIndex(isBeyond) + matches.length) % matches.length;
  byId('matches').textContent = `${countInWords(at + 1)} of ${countInWords(matches.length)}`;
  goTo(matches[at]);
}
