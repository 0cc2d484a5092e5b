// Draws the visible part of the timeline.

function drawDiamond(color, x, y) {
  pen.fillStyle = colors[color];
  pen.beginPath();
  for (const [dx, dy] of [[0, -5], [5, 0], [0, 5], [-5, 0]]) pen.lineTo(x + dx, y + dy);
  pen.fill();
}

/**
 * How strongly to paint the interval at a place of a track. Where intervals are thinner than a pixel, that follows how
 * much of the pixel they cover. One with few neighbours must still be seen.
 */
function strengthOf(track, place, x, width) {
  if (width > 1) return 1;
  const [neighbours, room] = [4, 32 * timePerPixel()];
  const isInCrowd = track.begins[place] - track.ends[place - neighbours] < room && track.begins[place + neighbours] - track.ends[place] < room;
  return Math.max(isInCrowd ? 0 : 0.75, (1 + Math.round(7 * coverageAt(track, x))) / 8);
}

function drawSlice(event, x, width, row, strength = 1) {
  ++view.slicesDrawn;
  const y = yOf(row) + 3;
  if (kindOf(event) === 'join' && strength > 0.5) return drawDiamond(colorOf(event), x, y + 10);
  if (width < 5) return mark(colorOf(event), x, y, width > 2.5 ? width - 0.7 : width, row.height - 6, strength);
  pen.fillStyle = colors[colorOf(event)];
  pen.beginPath();
  pen.roundRect(x, y, width - 1, row.height - 6, 3);
  pen.fill();
  const group = copyGroupOf(event);
  const left = Math.max(x, view.gutter) + 5;
  const label = group ? `${group.direction === 'to_host' ? '↑' : '↓'} ${printable(group.view)}` : nameOf(event);
  write(label, 'ink', left, y + 10.5, x + width - left - 4);
}

/** The box of an event on the canvas. */
function boxOf(event) {
  const row = rows[events.row[event]];
  const left = xOf(events.begin[event]);
  const middle = yOf(row) + row.height / 2;
  if (kindOf(event) === 'join') return {left: left - 4, right: left + 4, top: middle - 5, middle, height: 10};
  return {left, right: Math.max(xOf(events.end[event]), left + 1), top: middle - 10, middle, height: 20};
}

/** Where intervals are thinner than a pixel, it is painted as strongly as they cover it. */
function shade(track, color, y, height, strength) {
  visit(track, (item, x, width) => {
    mark(color, x, y, width, height, (strength * Math.round(8 * (width > 1 ? 1 : coverageAt(track, x)))) / 8);
  });
}

function drawLane(row, drawn) {
  const y = yOf(row);
  pen.globalAlpha = row.matches ? 0.2 : 1;
  visit(row.track, (event, x, width, place) => {
    drawSlice(event, x, width, row, strengthOf(row.track, place, x, width));
    if (!row.matches) drawn.push(event);
  });
  visit(row.failed, (event, x, width) => width < 5 && mark('failed', x, y + 3, Math.max(width, 2), row.height - 6));
  if (shows('path')) {
    visit(row.critical, (event, x, width, place) => {
      mark('path', x, y + row.height - 5, width >= 5 ? width - 1 : width, 2, strengthOf(row.critical, place, x, width));
    });
  }
  pen.globalAlpha = 1;
  if (row.matches) visit(row.matches, (event, x, width) => drawSlice(event, x, width, row));
}

/** A pixel column that holds many steps is divided among the parts, by their shares of its time. */
function drawPathColumn(row, x) {
  let [covered, top] = [0, 0];
  pathParts.forEach((part, at) => {
    covered += coverageAt(row.parts[at], x);
    const bottom = Math.round(14 * covered);
    if (bottom > top) mark(part, x, yOf(row) + 7 + top, 1, bottom - top);
    top = bottom;
  });
}

function drawPath(row) {
  visit(row.track, ({event, part}, x, width) => {
    if (width <= 1) return drawPathColumn(row, x);
    if (width < 5) return mark(part, x, yOf(row) + 7, width, 14);
    fill(part, x, yOf(row) + 7, width - 0.7, 14);
    const left = Math.max(x, view.gutter) + 5;
    const label = part === 'path' ? nameOf(event) : part === 'host' ? 'host' : 'waiting';
    write(label, part === 'path' ? 'card' : 'text', left, yOf(row) + 14.5, x + width - left - 4);
  });
}

function drawUse(row) {
  const y = yOf(row) + 8;
  const left = Math.max(xOf(row.use.begin_ns), 0);
  const right = Math.min(xOf(row.use.begin_ns + row.use.busy_ns + row.use.idle_ns), view.width);
  if (right > left) fill('busy', left, y, right - left, 6);
  shade(row.use.gaps, 'idle', y, 6, 1);
  shade(row.use.overlaps, 'overlap', y, 6, 1);
}

/** It leaves from the source's end. It arrives from the left if there is room, else upright. */
function drawArrow(source, waiter) {
  const [from, to] = [boxOf(source), boxOf(waiter)];
  const near = (x) => Math.max(-4000, Math.min(view.width + 4000, x));
  const down = Math.sign(to.middle - from.middle);
  const isUpright = to.left - from.right < 24;
  const [x0, y0] = [near(from.right - 1), from.middle + (isUpright ? 0 : (down * from.height) / 2)];
  if (isUpright && down === 0) return;
  const [dx, dy] = isUpright ? [0, down] : [1, 0];
  const [x1, y1] = [near(to.left + (isUpright ? Math.min(4, (to.right - to.left) / 2) : 0)), to.middle - (dy * to.height) / 2];
  const [neckX, neckY] = [x1 - 5 * dx, y1 - 5 * dy];
  pen.beginPath();
  pen.moveTo(x0, y0);
  if (isUpright) pen.bezierCurveTo(x0, (y0 + neckY) / 2, x1, (y0 + neckY) / 2, neckX, neckY);
  else pen.quadraticCurveTo(x0, y1, neckX, neckY);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(neckX - 3 * dy, neckY - 3 * dx);
  pen.lineTo(neckX + 3 * dy, neckY + 3 * dx);
  pen.fill();
}

/** Too many arrows would hide the work, so then only those of the selection are drawn. */
function drawArrows(drawn) {
  const most = 250;
  const isDrawn = new Set(drawn);
  const arrows = [];
  for (const event of drawn) {
    if (arrows.length > most) break;
    if (!leadsToWork[event]) continue;
    for (const source of sourcesOf(event)) arrows.push([source, event]);
    for (const waiter of waitersOf(event)) if (leadsToWork[waiter] && !isDrawn.has(waiter)) arrows.push([event, waiter]);
  }
  pen.strokeStyle = pen.fillStyle = colors.arrow;
  pen.lineWidth = 1;
  pen.globalAlpha = view.selected < 0 ? 0.7 : 0.4;
  if (arrows.length <= most) for (const [source, waiter] of arrows) drawArrow(source, waiter);
  pen.globalAlpha = 1;
  if (view.selected < 0) return;
  pen.lineWidth = 1.5;
  for (const source of sourcesOf(view.selected).subarray(0, most)) drawArrow(source, view.selected);
  if (reasonOf(view.selected) === 'lane_order') drawArrow(events.awaited[view.selected], view.selected);
  for (const waiter of waitersOf(view.selected).subarray(0, most)) drawArrow(view.selected, waiter);
}

function outline(event, lineWidth) {
  if (event < 0) return;
  const box = boxOf(event);
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, view.width + 8)];
  if (right < left) return;
  pen.strokeStyle = colors.text;
  pen.lineWidth = lineWidth;
  pen.beginPath();
  pen.roundRect(left - 0.5, box.top - 0.5, Math.max(right - left, 2), box.height + 1, 3);
  pen.stroke();
}

function axisTicks() {
  const least = Math.max(1, timePerPixel() * 110);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= least);
  const first = Math.ceil(view.from / step);
  return Array.from({length: Math.max(0, Math.floor(view.to / step) - first + 1)}, (unused, at) => {
    const time = (first + at) * step;
    return {x: Math.round(xOf(time)), label: momentInWords(time, step, view.to)};
  });
}

function drawAxis(ticks) {
  fill('card', 0, 0, view.width, axisHeight);
  fill('line', 0, axisHeight - 1, view.width, 1);
  pen.font = `11px ${fontFamily}`;
  for (const {x, label} of ticks) {
    fill('line', x, 8, 1, axisHeight - 8);
    if (x + pen.measureText(label).width + 8 < view.width) write(label, 'quiet', x + 5, 15, 110);
  }
  const share = (view.to - view.from) / span;
  if (share < 1) fill('accent', view.gutter + (view.from / span) * plotWidth(), 0, Math.max(4, share * plotWidth()), 3);
}

function drawRowFrame(row) {
  const y = yOf(row);
  const isLane = row.type === 'lane';
  if (row.type === 'group' || row.type === 'process') fill(row.type === 'group' ? 'band' : 'line', 0, y, view.width, row.height);
  if (isLane && row.label) fill('grid', 0, y, view.width, 1);
  pen.font = `${isLane ? 400 : 600} 12px ${fontFamily}`;
  const x = isLane ? 24 : 14;
  write(printable(row.label), isLane ? 'quiet' : 'text', x, y + row.height / 2 + 0.5, (row.type === 'process' ? view.width : view.gutter) - x - 8);
}

/** Keeps the pen off the labels and the axis, until `pen.restore()`. */
function beginPlot() {
  pen.save();
  pen.beginPath();
  pen.rect(view.gutter - 1, axisHeight, view.width, view.height);
  pen.clip();
  pen.font = `500 11px ${fontFamily}`;
}

function drawPinnedPath() {
  fill('card', 0, axisHeight, view.width, pathRow.height);
  fill('line', 0, pinnedHeight - 1, view.width, 1);
  drawRowFrame(pathRow);
  beginPlot();
  if (shows('path')) drawPath(pathRow);
  pen.restore();
}

function draw() {
  view.scrolled = scroller.scrollTop;
  const visible = rows.filter((row) => yOf(row) + row.height > pinnedHeight && yOf(row) < view.height);
  const ticks = axisTicks();
  view.slicesDrawn = 0;
  pen.setTransform(canvas.width / view.width, 0, 0, canvas.height / view.height, 0, 0);
  pen.textBaseline = 'middle';
  fill('card', 0, 0, view.width, view.height);
  for (const {x} of ticks) fill('grid', x, 0, 1, view.height);
  visible.forEach(drawRowFrame);

  beginPlot();
  for (const use of shows('idle') ? new Set(visible.map((row) => row.use)) : []) {
    const lanes = visible.filter((row) => use && row.use === use && row.type === 'lane');
    if (!lanes.length) continue;
    const [y, height] = [yOf(lanes[0]), lanes.length * lanes[0].height];
    shade(use.gaps, 'idle', y, height, 0.12);
    shade(use.overlaps, 'overlap', y, height, 0.12);
  }
  const drawn = [];
  for (const row of visible) {
    if (row.type === 'lane') drawLane(row, drawn);
    if (row.type === 'group' && row.use && shows('idle')) drawUse(row);
  }
  if (shows('arrows')) drawArrows(drawn);
  outline(view.hovered, 1);
  outline(view.selected, 2);
  pen.restore();

  drawPinnedPath();
  drawAxis(ticks);
  const step = (view.to - view.from) / 100;
  byId('window').textContent = `${momentInWords(view.from, step, view.to)} to ${momentInWords(view.to, step)}`;
}

let isDrawPending = false;

function redraw() {
  if (isDrawPending) return;
  isDrawPending = true;
  requestAnimationFrame(() => {
    isDrawPending = false;
    draw();
  });
}

/** The canvas is only as large as what is seen. It stays in place while an empty box of the full height scrolls. */
function resize() {
  byId('lanes').style.height = `${axisHeight + rows.at(-1).top + rows.at(-1).height + 6}px`;
  const timeline = byId('timeline');
  timeline.style.setProperty('--above', `${timeline.offsetTop}px`);
  view.width = Math.max(1, scroller.clientWidth);
  view.height = Math.max(1, scroller.clientHeight);
  view.gutter = Math.min(170, Math.round(view.width / 3));
  canvas.style.height = `${view.height}px`;
  canvas.width = Math.round(view.width * devicePixelRatio);
  canvas.height = Math.round(view.height * devicePixelRatio);
  draw();
}
