// Moves the window of time and the selection.

const shortestWindow = Math.min(span, Math.max(20, span * 1e-12));

function setWindow(from, length) {
  const kept = Math.max(shortestWindow, Math.min(span, length));
  view.from = Math.max(0, Math.min(span - kept, from));
  view.to = view.from + kept;
  redraw();
}

/** `time` stays where it is on the screen. */
function zoom(factor, time = (view.from + view.to) / 2) {
  const length = view.to - view.from;
  const next = Math.max(shortestWindow, length * factor);
  setWindow(time - ((time - view.from) * next) / length, next);
}

const pan = (pixels) => setWindow(view.from + pixels * timePerPixel(), view.to - view.from);

function frame(begin, end) {
  const length = Math.max((end - begin) * 2, 200);
  setWindow((begin + end - length) / 2, length);
  byId('timeline').scrollIntoView({block: 'nearest'});
}

function scrollToSelection() {
  if (view.selected < 0) return;
  const row = rows[events.row[view.selected]];
  view.scrolled = scroller.scrollTop;
  const hiddenBelow = yOf(row) + row.height - scroller.clientHeight;
  if (yOf(row) >= pinnedHeight && hiddenBelow <= 0) return;
  // A row that the details have only just covered moves no further than it must, as the pointer may be on it.
  const isNear = hiddenBelow > 0 && hiddenBelow < 4 * row.height;
  scroller.scrollTop = isNear ? view.scrolled + hiddenBelow : row.top - (scroller.clientHeight - axisHeight) / 2;
}

/** The details come first, because their height decides that of the lanes. */
function select(event) {
  view.selected = event;
  showDetails();
  resize();
  scrollToSelection();
  if (event >= 0) byId('timeline').scrollIntoView({block: 'nearest'});
  redraw();
}

/** Selects an event, and brings it into view at a size that can be seen. */
function reveal(event) {
  select(event);
  const [begin, end] = [events.begin[event], events.end[event]];
  const length = Math.min(view.to - view.from, end > begin ? (end - begin) * 100 : Infinity);
  if (length < view.to - view.from || end < view.from || begin > view.to) setWindow((begin + end - length) / 2, length);
}

const focusTimeline = () => canvas.focus({preventScroll: true});

/** For a link, which may be gone afterwards. The keys then work on the timeline. */
function goTo(event) {
  reveal(event);
  focusTimeline();
}

function frameSelection() {
  if (view.selected < 0) return;
  frame(events.begin[view.selected], events.end[view.selected]);
  scrollToSelection();
}

/** Goes to the nearest event of the next lane up or down. With no selection, that is the first lane in sight. */
function selectInNextLane(step) {
  const hasSelection = view.selected >= 0;
  let at = hasSelection ? events.row[view.selected] + step : rows.findIndex((row) => yOf(row) >= pinnedHeight);
  while (rows[at] && rows[at].type !== 'lane') at += hasSelection ? step : 1;
  if (!rows[at]) return;
  const {track} = rows[at];
  const time = hasSelection ? (events.begin[view.selected] + events.end[view.selected]) / 2 : view.from;
  const event = track.items[track.find(time, Infinity)];
  select(event);
  const length = view.to - view.from;
  if (events.end[event] < view.from || events.begin[event] > view.to) setWindow(events.begin[event] - length / 2, length);
}

function selectNeighbour(step) {
  if (view.selected < 0) return selectInNextLane(1);
  const {items} = rows[events.row[view.selected]].track;
  reveal(items[items.indexOf(view.selected) + step] ?? view.selected);
}

function selectAwaited() {
  if (events.awaited[view.selected] >= 0) reveal(events.awaited[view.selected]);
}
