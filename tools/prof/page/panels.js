// The heading, the legend and the findings.

const labelOfUse = (use) => use.name + (report.processes.length > 1 ? ` of ${processLabel(report.processes[use.process])}` : '');

function showHeading() {
  const program = printable([...new Set(report.processes.map((process) => process.name))].join(', '));
  const sum = (items, member) => items.reduce((total, item) => total + item[member], 0);
  const uses = report.accelerators;
  document.title = `${program} · hc-prof`;
  byId('program').textContent = program;
  byId('subtitle').textContent = printable([
    `${countInWords(report.commands)} command${report.commands === 1 ? '' : 's'}`,
    [...new Set(uses.map((use) => use.name))].join(', '),
    report.processes.length > 1 && `${report.processes.length} processes`,
    report.exit_status && `exit status ${report.exit_status}`,
  ].filter(Boolean).join(' · '));
  byId('figures').append(...definitions([
    ['Elapsed', timeInWords(report.span_ns)],
    uses.length > 0 && ['Accelerators busy', percentage(sum(uses, 'busy_ns'), sum(uses, 'busy_ns') + sum(uses, 'idle_ns'))],
    ['Host on critical path', percentage(report.critical_path.host_ns, report.critical_path.length_ns)],
    sum(uses, 'copy_ns') > 0 && ['Copies overlapped', percentage(sum(uses, 'overlap_ns'), sum(uses, 'copy_ns'))],
    report.implicit_copies.length > 0 && ['Implicit copies', bytesInWords(sum(report.implicit_copies, 'bytes'))],
  ]));
  for (const note of report.notes) byId('notes').append(element('p', '', note));
}

function showLegend() {
  const used = new Set([...pathParts, 'idle', 'overlap']);
  for (let event = 0; event < events.count; ++event) used.add(colorOf(event));
  const names = {
    implicit: 'implicit copy', host_task: 'host task', other: 'marker, join or skipped', overlap: 'copy beside kernel',
    path: 'critical path: work', wait: 'critical path: waiting', host: 'critical path: host',
  };
  for (const color of ['kernel', 'copy', 'implicit', 'fill', 'continuation', 'host_task', 'graph', 'message', 'range', 'other', 'failed', 'path', 'wait', 'host', 'idle', 'overlap']) {
    if (used.has(color)) byId('legend').append(element('span', '', swatch(color), names[color] ?? color));
  }
}

function showFindings() {
  report.findings.forEach((finding, at) => {
    const example = data.examples[at] - 1;
    const card = element('div', `card ${finding.kind}`, element('h3', '', finding.title), element('p', '', finding.detail), element('p', 'quiet', finding.advice));
    const showCopies = () => highlight(finding.view, (event) => copyGroupOf(event)?.view === finding.view);
    const showFailures = () => highlight('failed', (event) => outcomeOf(event) === 'failed');
    const links = [
      finding.view !== null && link('Show its copies', showCopies),
      example >= 0 && link(`Show ${nameOf(example)}`, () => goTo(example)),
      finding.kind === 'failure' && link('Show all that failed', showFailures),
    ].filter(Boolean);
    if (links.length) card.append(element('p', 'links', ...links));
    byId('findings').append(card);
  });
}
