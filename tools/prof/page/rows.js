// Lays the events out in rows.

const pathParts = ['host', 'wait', 'path'];

/** Items are {event, part}, where the part is one of `pathParts`. */
function unpackPath() {
  const track = new Track();
  for (let at = 0, time = report.critical_path.begin_ns; at < data.path.length; at += 4) {
    pathParts.forEach((part, offset) => {
      const length = data.path[at + 1 + offset];
      if (length > 0) track.add({event: data.path[at], part}, time, (time += length));
    });
  }
  return track;
}

/** Puts each event on the first level that is free, so that a range lies under the one that holds it. */
function stack(laneEvents, mostLevels) {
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

/**
 * A program may make a queue for each task, and hc makes one for each synchronize_async(). So the lanes that hold only
 * markers become one, and so do all but the busiest of very many others.
 */
function foldLanes(lanes) {
  const [mostLanes, busiestKept] = [32, 16];
  const fold = (some, name) => ({name: `${countInWords(some.length)} ${name}`, events: some.flatMap((lane) => lane.events), mostLevels: 8});
  const markerLanes = lanes.filter((lane) => lane.hasOnlyMarkers);
  const foldsMarkers = markerLanes.length > 2;
  let shown = foldsMarkers ? lanes.filter((lane) => !lane.hasOnlyMarkers) : lanes;
  if (shown.length > mostLanes) {
    const busiest = new Set([...shown].sort((a, b) => b.busy - a.busy).slice(0, busiestKept));
    shown = [...shown.filter((lane) => busiest.has(lane)), fold(shown.filter((lane) => !busiest.has(lane)), 'other lanes')];
  }
  return foldsMarkers ? [...shown, fold(markerLanes, 'marker lanes')] : shown;
}

/** Those that have events, in the order of their names. */
function usedLanes() {
  const lanes = data.lanes.map((lane) => ({...lane, events: [], busy: 0, hasOnlyMarkers: true, mostLevels: 32}));
  for (let event = 0; event < events.count; ++event) {
    const lane = lanes[events.lane[event]];
    lane.accelerator ??= data.texts[events.accelerator[event]];
    lane.events.push(event);
    lane.busy += events.end[event] - events.begin[event];
    lane.hasOnlyMarkers &&= kindOf(event) === 'marker';
  }
  const {compare} = new Intl.Collator('en', {numeric: true});
  return lanes.filter((lane) => lane.events.length).sort((a, b) => compare(a.name, b.name));
}

/** From the top: the critical path, and for each process its host's lanes and then each accelerator's. */
const rows = (() => {
  const made = [];
  const add = (row) => made.push({...row, top: made.length ? made.at(-1).top + made.at(-1).height : 0});
  const lanes = usedLanes();
  const uses = report.accelerators.map((use, at) => ({
    ...use, gaps: unpackIntervals(data.uses[at].gaps), overlaps: unpackIntervals(data.uses[at].overlaps),
  }));

  const addLane = (lane, use) => stack(lane.events, lane.mostLevels).forEach((track, level) => {
    for (const event of track.items) events.row[event] = made.length;
    const critical = track.filter((event) => events.isCritical[event]);
    const failed = track.filter((event) => outcomeOf(event) === 'failed');
    add({type: 'lane', label: level ? '' : lane.name, height: 26, track, critical, failed, use, matches: null});
  });
  const addGroup = (label, members, use) => {
    add({type: 'group', label, height: 22, use});
    for (const lane of foldLanes(members)) addLane(lane, use);
  };

  const path = unpackPath();
  add({type: 'path', label: 'Critical path', height: 28, track: path, parts: pathParts.map((part) => path.filter((item) => item.part === part))});
  const processes = report.processes.map((process, at) => ({...process, at}));
  for (const process of processes.sort((a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity) || a.pid - b.pid)) {
    const own = lanes.filter((lane) => lane.process === process.at);
    const ownUses = uses.filter((use) => use.process === process.at);
    if (processes.length > 1) {
      const label = [processLabel(process), process.name, process.host, process.partial && 'partial'].filter(Boolean).join('  ·  ');
      add({type: 'process', label, height: 28});
    }
    const hostLanes = own.filter((lane) => !ownUses.some((use) => use.name === lane.accelerator));
    if (hostLanes.length) addGroup('host', hostLanes, null);
    for (const use of ownUses) addGroup(use.name, own.filter((lane) => lane.accelerator === use.name), use);
  }
  return made;
})();

/** It stays under the axis while the other rows scroll. */
const pathRow = rows[0];
