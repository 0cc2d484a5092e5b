// What the page says about one event, in its tooltip and under the timeline.

function swatch(color) {
  const made = element('span', 'swatch');
  made.style.background = `var(--${color})`;
  return made;
}

function link(label, action) {
  const made = element('button', 'link', label);
  made.addEventListener('click', action);
  return made;
}

/** `facts` are pairs of a term and its value, or false. */
const definitions = (facts) => facts.filter(Boolean).map(([term, value]) => element('div', '', element('dt', '', term), element('dd', '', value)));
const description = (color, title, facts) => [element('h3', '', swatch(color), title), element('dl', '', ...definitions(facts))];
const atPlace = (what, place) => (what.endsWith(place) ? what : `${what} at ${place}`);
const accessOf = (group) => atPlace(group.call ?? group.cause, group.place ?? '');
const directionOf = (group) => group.direction.replace('_', ' ');
const rateOf = (bytes, time) => (bytes > 0 && time > 0 ? `${(bytes / time).toFixed(2)} GB/s` : '');

/** Copies and markers all have the same few names, so it adds what tells them apart. */
function titleOf(event) {
  const group = copyGroupOf(event);
  if (group) return `${nameOf(event)} (${group.view})`;
  return callOf(event) ? `${nameOf(event)} (${callOf(event)})` : nameOf(event);
}

const linkTo = (event) => link(titleOf(event), () => goTo(event));

/** Links to the first few events, and one that shows more. */
function linksTo(others, shown = 6) {
  const list = element('span', 'links', ...Array.from(others.slice(0, shown), linkTo));
  const showMore = () => {
    const longer = linksTo(others, shown + 100);
    list.replaceWith(longer);
    longer.children[shown].focus();
  };
  if (others.length > shown) list.append(link(`and ${countInWords(others.length - shown)} more`, showMore));
  return list;
}

/** `refer` turns an event into a link or a text. */
function lastWaitOf(event, refer) {
  const awaited = events.awaited[event];
  const phrase = (...parts) => element('span', '', ...parts);
  switch (reasonOf(event)) {
    case 'lane_order':
      return phrase(refer(awaited), kindOf(event) === 'continuation' ? ', before it on its thread' : ', before it in its queue');
    case 'graph':
      return phrase('The launch of its graph, ', refer(awaited));
    case 'unrecorded':
      return 'A future that is not in the trace, such as that of a promise';
    case 'submission':
      return 'Nothing but the host’s submission';
  }
  if (kindOf(event) === 'join') return phrase(refer(awaited), nameOf(event) === 'when_any' ? ', its first input to end' : ', its slowest input');
  const behindJoin = kindOf(awaited) === 'join' && nameOf(awaited) !== 'when_any' ? events.awaited[awaited] : -1;
  return behindJoin < 0 ? refer(awaited) : phrase(refer(awaited), ', whose slowest input was ', refer(behindJoin));
}

function describeEvent(event, hasLinks) {
  const duration = events.end[event] - events.begin[event];
  const group = copyGroupOf(event);
  const bytes = events.bytes[event];
  const [call, place] = [callOf(event), placeOf(event)];
  const sources = hasLinks ? sourcesOf(event).slice().sort((a, b) => events.end[b] - events.end[a] || b - a) : [];
  const waiters = hasLinks ? waitersOf(event) : [];
  return description(colorOf(event), nameOf(event), [
    ['Kind', (group ? `implicit copy ${directionOf(group)}` : kindOf(event)) + (events.isCritical[event] ? ', on the critical path' : '')],
    outcomeOf(event) !== 'done' && ['Outcome', outcomeOf(event)],
    formOf(event) !== 'unknown' && ['Ran as', formOf(event)],
    group && ['View', group.view],
    group ? ['Caused by', accessOf(group)] : call ? ['Call', atPlace(call, place)] : place && ['Called at', place],
    ['Duration', timeInWords(duration)],
    ['Start', momentInWords(events.begin[event], duration / 10)],
    events.bookkeeping[event] > 0 && ['Bookkeeping', timeInWords(events.bookkeeping[event])],
    events.held[event] > 0 && ['Held back for', timeInWords(events.held[event])],
    events.delay[event] > 0 && ['Queued for', timeInWords(events.delay[event])],
    kindOf(event) !== 'range' && ['Waited last for', lastWaitOf(event, hasLinks ? linkTo : titleOf)],
    bytes > 0 && ['Moved', [bytesInWords(bytes), rateOf(bytes, duration)].filter(Boolean).join(' at ')],
    hasLinks && ['Lane', data.lanes[events.lane[event]].name],
    sources.length > 0 && [sources.length > 1 ? 'After, slowest first' : 'After', linksTo(sources)],
    waiters.length > 0 && ['Needed by', linksTo(waiters)],
  ]);
}

function showDetails() {
  const keys = (...names) => names.flatMap((name) => [element('kbd', '', name), ' ']);
  const help = () => element('span', 'quiet', 'Click work to see its details. Scroll or ', ...keys('W', 'S'), 'to zoom, drag or ',
      ...keys('A', 'D'), 'to pan, ', ...keys('F'), 'to frame the selection, ', ...keys('[', ']'), 'for its neighbours, ',
      ...keys('↑', '↓'), 'for other lanes, ', ...keys('B'), 'for what it waited for, ', ...keys('0'), 'for everything.');
  byId('details').replaceChildren(...(view.selected < 0 ? [help()] : describeEvent(view.selected, true)));
}
