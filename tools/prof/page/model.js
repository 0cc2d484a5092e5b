// Unpacks the data of page_report.cpp. An event is an index into the columns of `events`.

const data = JSON.parse(byId('data').textContent);
const report = data.report;
const texts = data.texts.map(printable);
const span = Math.max(report.span_ns, 1);

const events = (() => {
  const columns = [
    'begin', 'end', 'delay', 'bytes', 'held', 'bookkeeping',
    'name', 'accelerator', 'lane', 'kind', 'outcome', 'form', 'site', 'call', 'reason', 'awaited',
  ];
  const count = data.events.length / columns.length;
  const all = {count, row: new Int32Array(count), copyGroup: new Int32Array(count).fill(-1), isCritical: new Uint8Array(count)};
  columns.forEach((name, offset) => {
    const column = (all[name] = offset < 6 ? new Float64Array(count) : new Int32Array(count));
    for (let at = 0; at < count; ++at) column[at] = data.events[at * columns.length + offset];
  });
  for (let at = 0; at < count; ++at) {
    if (at > 0) all.begin[at] += all.begin[at - 1];
    all.end[at] += all.begin[at];
    all.awaited[at] = all.awaited[at] ? at - all.awaited[at] : -1;
  }
  for (let at = 0; at < data.implicit.length; at += 2) all.copyGroup[data.implicit[at]] = data.implicit[at + 1];
  for (let at = 0; at < data.path.length; at += 4) all.isCritical[data.path[at]] = 1;
  data.events = null;
  return all;
})();

const kindOf = (event) => data.kinds[events.kind[event]];
const outcomeOf = (event) => data.outcomes[events.outcome[event]];
const formOf = (event) => data.forms[events.form[event]];
const nameOf = (event) => texts[events.name[event]];
const reasonOf = (event) => data.reasons[events.reason[event]];
const placeOf = (event) => data.places[events.site[event] - 1] ?? '';
const callOf = (event) => texts[events.call[event] - 1] ?? '';
const copyGroupOf = (event) => report.implicit_copies[events.copyGroup[event]];
const processLabel = (process) => (process.rank === null ? `process ${process.pid}` : `rank ${process.rank}`);

/** A function from an event to those at the other ends of its arrows. `own` is its side of each pair. */
function linksFrom(own) {
  const pairs = data.dependencies;
  const starts = new Int32Array(events.count + 2);
  for (let at = own; at < pairs.length; at += 2) ++starts[pairs[at] + 2];
  for (let at = 1; at < starts.length; ++at) starts[at] += starts[at - 1];
  const others = new Int32Array(pairs.length / 2);
  for (let at = 0; at < pairs.length; at += 2) others[starts[pairs[at + own] + 1]++] = pairs[at + 1 - own];
  return (event) => others.subarray(starts[event], starts[event + 1]);
}
const sourcesOf = linksFrom(0);
const waitersOf = linksFrom(1);

/** The runtime makes joins of its own, as for a deferred free. No work waits for those. */
const leadsToWork = new Uint8Array(events.count);
for (let event = events.count - 1; event >= 0; --event) {
  leadsToWork[event] = kindOf(event) !== 'join' || waitersOf(event).some((waiter) => leadsToWork[waiter]);
}

/** Intervals in the order of their beginnings, each with an item, for binary search. */
class Track {
  items = [];
  begins = [];
  ends = [];
  reach = [];  // The latest end so far.
  sums = [0];  // The length of those before.

  add(item, begin, end) {
    this.reach.push(Math.max(end, this.lastEnd));
    this.sums.push(this.sums[this.items.length] + end - begin);
    this.items.push(item);
    this.begins.push(begin);
    this.ends.push(end);
  }

  get lastEnd() { return this.reach.length ? this.reach[this.reach.length - 1] : -Infinity; }

  firstReaching(time, low = 0) {
    let high = this.reach.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.reach[middle] < time) low = middle + 1; else high = middle;
    }
    return low;
  }

  /** The length of all that lies before `time`, if no intervals overlap. */
  lengthBefore(time) {
    const next = this.firstReaching(time);
    return this.sums[next] + (next < this.items.length ? Math.max(0, time - this.begins[next]) : 0);
  }

  /** The share of the time from `from` to `to` that it covers. */
  coverage(from, to) { return Math.max(0, Math.min(1, (this.lengthBefore(to) - this.lengthBefore(from)) / (to - from))); }

  /** The place of the interval nearest to `time` and within `slack` of it, or -1. */
  find(time, slack) {
    const next = this.firstReaching(time);
    const after = next < this.items.length ? Math.max(0, this.begins[next] - time) : Infinity;
    const before = next > 0 ? time - this.ends[next - 1] : Infinity;
    return Math.min(before, after) > slack ? -1 : after <= before ? next : next - 1;
  }

  filter(keeps) {
    const kept = new Track();
    this.items.forEach((item, at) => keeps(item) && kept.add(item, this.begins[at], this.ends[at]));
    return kept;
  }
}

function unpackIntervals(numbers) {
  const track = new Track();
  for (let at = 0, time = 0; at < numbers.length; at += 2) {
    track.add(0, (time += numbers[at]), (time += numbers[at + 1]));
  }
  return track;
}
