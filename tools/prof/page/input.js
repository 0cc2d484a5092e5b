// The pointer, the keys and the controls, and the start of the page.

const tooltip = byId('tooltip');

/** What lies at a point of the canvas: {event, content}, where either may be missing. */
function pick(x, y) {
  const row = x >= view.gutter && y >= axisHeight && rows.find((one) => y < yOf(one) + one.height);
  if (!row) return {};
  const within = (track, pixels) => {
    const at = track.find(timeAt(x), pixels * timePerPixel());
    return at >= 0 && {item: track.items[at], facts: [['Duration', timeInWords(track.ends[at] - track.begins[at])]]};
  };
  const hit = row.track && ((row.matches && within(row.matches, 3)) || within(row.track, 3));
  if (hit && row.type === 'lane') return {event: hit.item, content: describeEvent(hit.item, false)};
  if (hit && shows('path')) {
    const {event, part} = hit.item;
    const title = {host: 'On the host, before submitting ', wait: 'Waiting for the start of ', path: ''}[part] + nameOf(event);
    return {event, content: description(part, title, hit.facts)};
  }
  if (!row.use || !shows('idle')) return {};
  const [gap, overlap] = [within(row.use.gaps, 0), within(row.use.overlaps, 0)];
  if (gap) return {content: description('idle', `${row.use.name} is idle`, gap.facts)};
  return overlap ? {content: description('overlap', 'A copy runs beside a kernel', overlap.facts)} : {};
}

function hover(pointer) {
  const {event = -1, content} = pointer ? pick(pointer.offsetX, pointer.offsetY) : {};
  if (event !== view.hovered) redraw();
  view.hovered = event;
  canvas.style.cursor = event >= 0 ? 'pointer' : 'grab';
  tooltip.hidden = !content;
  if (!content) return;
  tooltip.replaceChildren(...content);
  const beside = (at, size, room) => `${Math.max(0, at + 16 + size < room ? at + 16 : at - 12 - size)}px`;
  tooltip.style.left = '0';
  tooltip.style.left = beside(pointer.clientX, tooltip.offsetWidth, document.documentElement.clientWidth);
  tooltip.style.top = beside(pointer.clientY, tooltip.offsetHeight, innerHeight);
}

function listenToPointer() {
  let drag = null;
  canvas.addEventListener('pointerdown', (pointer) => {
    if (pointer.button !== 0) return;
    drag = {x: pointer.clientX, y: pointer.clientY, hasMoved: false};
    canvas.setPointerCapture(pointer.pointerId);
  });
  canvas.addEventListener('pointermove', (pointer) => {
    if (!drag) return hover(pointer);
    const [dx, dy] = [drag.x - pointer.clientX, drag.y - pointer.clientY];
    if (!drag.hasMoved && Math.hypot(dx, dy) < 4) return;
    drag = {x: pointer.clientX, y: pointer.clientY, hasMoved: true};
    hover(null);
    pan(dx);
    scroller.scrollTop += dy;
  });
  canvas.addEventListener('pointerup', (pointer) => {
    if (drag && !drag.hasMoved) select(pick(pointer.offsetX, pointer.offsetY).event ?? -1);
    drag = null;
  });
  canvas.addEventListener('pointercancel', () => (drag = null));
  canvas.addEventListener('pointerleave', () => hover(null));
  canvas.addEventListener('dblclick', frameSelection);
  canvas.addEventListener('wheel', (wheel) => {
    if (wheel.offsetX < view.gutter) return;  // Over the labels, the wheel scrolls.
    wheel.preventDefault();
    hover(null);
    const pixels = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (wheel.shiftKey || Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) return pan((wheel.deltaX || wheel.deltaY) * pixels);
    zoom(Math.exp((wheel.deltaY * pixels) / 300), timeAt(wheel.offsetX));
  }, {passive: false});
}

function clearChoices() {
  search.value = '';
  if (document.activeElement === search) focusTimeline();
  showMatches(null);
  select(-1);
}

function listenToControls() {
  const [zoomIn, zoomOut, fit] = [() => zoom(1 / 1.5), () => zoom(1.5), () => setWindow(0, span)];
  const [left, right] = [() => pan(-plotWidth() / 6), () => pan(plotWidth() / 6)];
  const actions = new Map(Object.entries({
    'w': zoomIn, '+': zoomIn, '=': zoomIn, 's': zoomOut, '-': zoomOut, '0': fit, 'f': frameSelection,
    'a': left, 'arrowleft': left, 'd': right, 'arrowright': right, '[': () => selectNeighbour(-1), ']': () => selectNeighbour(1),
    'b': selectAwaited, '/': () => (search.focus(), search.select()), 'escape': clearChoices,
  }));
  // Elsewhere, these keys scroll the page.
  const timelineActions = new Map(Object.entries({'arrowup': () => selectInNextLane(-1), 'arrowdown': () => selectInNextLane(1)}));
  document.addEventListener('keydown', (press) => {
    const isTyping = press.target === search && press.key !== 'Escape';
    if (press.key === 'Enter' && [search, canvas, document.body].includes(press.target)) goToMatch(press.shiftKey ? -1 : 1);
    const key = press.key.toLowerCase();
    const action = actions.get(key) ?? (press.target === canvas && timelineActions.get(key));
    if (!action || isTyping || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    hover(null);
    action();
  });
  search.addEventListener('input', searchForText);
  scroller.addEventListener('scroll', redraw);
  byId('toolbar').addEventListener('change', redraw);
  byId('zoom-in').addEventListener('click', zoomIn);
  byId('zoom-out').addEventListener('click', zoomOut);
  byId('zoom-all').addEventListener('click', fit);
}

function followTheme() {
  const setDark = (isDark) => {
    document.documentElement.classList.toggle('dark', isDark);
    readColors();
    redraw();
  };
  const system = matchMedia('(prefers-color-scheme: dark)');
  system.addEventListener('change', () => setDark(system.matches));
  byId('theme').addEventListener('click', () => setDark(!document.documentElement.classList.contains('dark')));
  setDark(system.matches);
}

followTheme();
showHeading();
showLegend();
showDetails();
showFindings();
showTables();
listenToPointer();
listenToControls();
resize();
new ResizeObserver(resize).observe(scroller);
