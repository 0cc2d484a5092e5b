// Unpacks the data of page_report.cpp, and lays it out in rows. An event is an index into the columns of `events`.

const data = JSON.parse(byId('data').textContent);
const report = data.report;
const texts = data.texts.map(printable);
const span = Math.max(report.span_ns, 1);

const events = (() => {
  const columns = ['begin', 'end', 'delay', 'bytes', 'name', 'accelerator', 'lane', 'kind', 'outcome', 'form'];
  const count = data.events.length / columns.length;
  const all = {count, row: new Int32Array(count), copyGroup: new Int32Array(count).fill(-1), isCritical: new Uint8Array(count)};
  columns.forEach((name, offset) => {
    const column = (all[name] = offset < 4 ? new Float64Array(count) : new Int32Array(count));
    for (let at = 0; at < count; ++at) column[at] = data.events[at * columns.length + offset];
  });
  for (let at = 0; at < count; ++at) {
    if (at > 0) all.begin[at] += all.begin[at - 1];
    all.end[at] += all.begin[at];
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

/** Items are {event, part}, where the part is 'host', 'wait' or 'path'. */
function unpackPath() {
  const track = new Track();
  for (let at = 0, time = report.critical_path.begin_ns; at < data.path.length; at += 4) {
    ['host', 'wait', 'path'].forEach((part, offset) => {
      const length = data.path[at + 1 + offset];
      if (length > 0) track.add({event: data.path[at], part}, time, (time += length));
    });
  }
  return track;
}

/** Puts each event on the first level that is free, so that a range lies under the one that holds it. */
function stack(laneEvents) {
  const mostLevels = 32;
  const levels = [];
  laneEvents.sort((a, b) => events.begin[a] - events.begin[b] || events.end[b] - events.end[a] || b - a);
  for (const event of laneEvents) {
    const isInstant = events.begin[event] === events.end[event] && kindOf(event) !== 'range';
    let level = levels.find((track) => isInstant || track.lastEnd <= events.begin[event]) ?? levels[mostLevels - 1];
    if (!level) levels.push((level = new Track()));
    level.add(event, events.begin[event], events.end[event]);
  }
  return levels;
}

/** From the top: the critical path, and for each process its host's lanes and then each accelerator's. */
const rows = (() => {
  const made = [];
  const add = (row) => made.push({...row, top: made.length ? made.at(-1).top + made.at(-1).height : 0});
  const byLane = data.lanes.map(() => []);
  for (let event = 0; event < events.count; ++event) byLane[events.lane[event]].push(event);
  const lanes = data.lanes.map((lane, at) => ({...lane, levels: stack(byLane[at])})).filter((lane) => lane.levels.length);
  lanes.sort((a, b) => a.name.localeCompare(b.name, 'en', {numeric: true}));
  const acceleratorOf = (lane) => data.texts[events.accelerator[lane.levels[0].items[0]]];
  const uses = report.accelerators.map((use, at) => ({
    ...use, gaps: unpackIntervals(data.uses[at].gaps), overlaps: unpackIntervals(data.uses[at].overlaps),
  }));

  const addLane = (lane, use) => lane.levels.forEach((track, level) => {
    for (const event of track.items) events.row[event] = made.length;
    const critical = track.filter((event) => events.isCritical[event]);
    add({type: 'lane', label: level ? '' : lane.name, height: 26, track, critical, use, matches: null});
  });

  add({type: 'path', label: 'Critical path', height: 28, track: unpackPath()});
  const processes = report.processes.map((process, at) => ({...process, at}));
  for (const process of processes.sort((a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity) || a.pid - b.pid)) {
    const own = lanes.filter((lane) => lane.process === process.at);
    const ownUses = uses.filter((use) => use.process === process.at);
    if (processes.length > 1) {
      const label = [processLabel(process), process.name, process.host, process.partial && 'partial'].filter(Boolean).join('  ·  ');
      add({type: 'process', label, height: 28});
    }
    const hostLanes = own.filter((lane) => !ownUses.some((use) => use.name === acceleratorOf(lane)));
    if (hostLanes.length) add({type: 'group', label: 'host', height: 22});
    for (const lane of hostLanes) addLane(lane, null);
    for (const use of ownUses) {
      add({type: 'group', label: use.name, height: 22, use});
      for (const lane of own) if (acceleratorOf(lane) === use.name) addLane(lane, use);
    }
  }
  return made;
})();

/** Marks the events that `keeps` accepts, or none if it is null. Returns them in the order of time. */
function markMatches(keeps) {
  const found = [];
  for (const row of rows) {
    if (row.type !== 'lane') continue;
    row.matches = keeps && row.track.filter(keeps);
    for (const event of row.matches?.items ?? []) found.push(event);
  }
  return found.sort((a, b) => events.begin[a] - events.begin[b]);
}
