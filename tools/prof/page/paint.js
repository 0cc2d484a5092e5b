// The canvas, its coordinates and colours, and painting whose cost follows the pixels, not the events.

const canvas = byId('canvas');
const scroller = byId('scroller');
const pen = canvas.getContext('2d');
const axisHeight = 28;
const pinnedHeight = axisHeight + pathRow.height;
const fontFamily = getComputedStyle(document.body).fontFamily;
const view = {from: 0, to: span, width: 1, height: 1, gutter: 170, scrolled: 0, selected: -1, hovered: -1, slicesDrawn: 0};
let colors = {};

const plotWidth = () => Math.max(1, view.width - view.gutter - 14);
const timePerPixel = () => (view.to - view.from) / plotWidth();
const xOf = (time) => view.gutter + (time - view.from) / timePerPixel();
const timeAt = (x) => view.from + (x - view.gutter) * timePerPixel();
const yOf = (row) => axisHeight + row.top - (row === pathRow ? 0 : view.scrolled);
const shows = (layer) => byId(`show-${layer}`).checked;

function readColors() {
  const style = getComputedStyle(document.documentElement);
  colors = new Proxy({}, {get: (known, name) => (known[name] ??= style.getPropertyValue(`--${name}`))});
}

const kernelShades = new Map(report.work.filter((row) => row.kind === 'kernel').map((row) => row.name)
    .filter((name, at, names) => at < 200 && names.indexOf(name) === at).map((name, at) => [name, `kernel${at % 5 || ''}`]));

function colorOfKind(kind, name) {
  if (kind === 'kernel') return kernelShades.get(name) ?? 'kernel';
  if (kind === 'prefetch') return 'copy';
  return ['copy', 'fill', 'continuation', 'host_task', 'graph', 'message', 'range'].includes(kind) ? kind : 'other';
}

function colorOf(event) {
  if (outcomeOf(event) !== 'done') return outcomeOf(event) === 'failed' ? 'failed' : 'other';
  return events.copyGroup[event] >= 0 ? 'implicit' : colorOfKind(kindOf(event), data.texts[events.name[event]]);
}

/** How much of the pixel column at `x` a track covers. */
const coverageAt = (track, x) => track.coverage(timeAt(x), timeAt(x + 1));

/** Calls `paint(item, x, width, place)` for what is visible of a track, skipping what would fall on a painted pixel. */
function visit(track, paint) {
  const last = timeAt(view.width);
  let freeColumn = 0;
  for (let at = track.firstReaching(view.from); at < track.items.length && track.begins[at] <= last;) {
    const x = Math.max(xOf(track.begins[at]), view.gutter - 4);
    const width = Math.min(xOf(track.ends[at]), view.width + 4) - x;
    if (width > 1) {
      paint(track.items[at], x, width, at++);
    } else {
      const column = Math.max(Math.floor(x), freeColumn);
      paint(track.items[at], column, 1, at);
      freeColumn = column + 1;
      at = track.firstReaching(timeAt(freeColumn), at + 1);
    }
  }
  paintMarks();
}

function fill(color, x, y, width, height) {
  pen.fillStyle = colors[color];
  pen.fillRect(x, y, width, height);
}

/** The rectangles that `mark` has gathered, by colour, because changing the colour costs more than painting. */
const marks = new Map();

function paintMarks() {
  const before = pen.globalAlpha;
  let alpha = 1;
  for (const [color, boxes] of marks) {
    pen.fillStyle = colors[color];
    for (const box of boxes) {
      if (box.alpha !== alpha) pen.globalAlpha = before * (alpha = box.alpha);
      pen.fillRect(box.left, box.y, box.right - box.left, box.height);
    }
  }
  pen.globalAlpha = before;
  marks.clear();
}

/** `fill`, for use inside `visit`. Rectangles that touch become one. */
function mark(color, x, y, width, height, alpha = 1) {
  if (!marks.has(color)) marks.set(color, []);
  const boxes = marks.get(color);
  const last = boxes[boxes.length - 1];
  if (last?.right === x && last.alpha === alpha && last.y === y && last.height === height) last.right += width;
  else boxes.push({alpha, y, height, left: x, right: x + width});
}

function write(text, color, x, y, room) {
  if (room < 12) return;
  let shown = text.slice(0, room / 3);
  const width = pen.measureText(shown).width;
  if (width > room && room < 26) return;
  if (width > room || shown !== text) shown = `${shown.slice(0, Math.max(1, (shown.length * Math.min(room, width)) / width - 2))}…`;
  pen.fillStyle = colors[color];
  pen.fillText(shown, x, y, room);
}
