// The tables under the timeline.

/** A column has a title, a `value` to sort by, and may have a `show` for an item. */
const textColumn = (title, value, show) => ({title, value, show: show ?? value, className: ''});
const numberColumn = (title, value, inWords) => ({title, value, show: (item) => inWords(value(item)), className: 'number'});
const timeColumn = (title, member) => numberColumn(title, (item) => item[member], timeInWords);
const countColumn = numberColumn('Count', (item) => item.count, countInWords);
const nameColumn = textColumn('Name', (item) => item.name, (item) => {
  const name = element('span', 'name', swatch(item.color ?? colorOfKind(item.kind, item.name)), item.name);
  name.title = printable(item.name);
  return name;
});

function totalColumn(items) {
  const most = items.reduce((longest, item) => Math.max(longest, item.total_ns), 1);
  return numberColumn('Total', (item) => item.total_ns, (time) => {
    const bar = element('span', '');
    bar.style.width = percentage(time, most);
    return element('span', '', timeInWords(time), element('span', 'bar', bar));
  });
}

function addTable(title, className, items, columns, choose) {
  if (!items.length) return;
  const sorted = [...items];
  const body = element('tbody');
  let limit = 25;
  const more = element('button', 'more', 'Show more');
  const fillBody = () => {
    more.hidden = limit >= sorted.length;
    body.replaceChildren(...sorted.slice(0, limit).map((item) => {
      const row = element('tr', '', ...columns.map((column) => element('td', column.className, column.show(item))));
      if (!choose || item.color) return row;
      row.tabIndex = 0;
      row.addEventListener('click', () => choose(item));
      row.addEventListener('keydown', ({key}) => key === 'Enter' && choose(item));
      return row;
    }));
  };
  const heads = columns.map((column) => {
    const head = element('th', column.className, element('button', '', column.title));
    head.addEventListener('click', () => {
      const descends = head.ariaSort ? head.ariaSort === 'ascending' : column.className === 'number';
      for (const other of heads) other.ariaSort = other !== head ? null : descends ? 'descending' : 'ascending';
      sorted.sort((a, b) => ((column.value(a) > column.value(b)) - (column.value(a) < column.value(b))) * (descends ? -1 : 1));
      fillBody();
    });
    return head;
  });
  more.addEventListener('click', () => {
    limit += 200;
    fillBody();
  });
  fillBody();
  const table = element('table', '', element('thead', '', element('tr', '', ...heads)), body);
  byId('tables').append(element('section', `card ${className}`, element('h2', '', title), table, more));
}

function showTables() {
  const isOf = (item, event) => data.texts[events.name[event]] === item.name && kindOf(event) === item.kind;
  const formColumns = report.work.some((row) => row.ran_as) ? [textColumn('Ran as', (row) => row.ran_as ?? '')] : [];
  addTable('Work', 'wide', report.work, [
    nameColumn, textColumn('Kind', (row) => row.kind), textColumn('Accelerator', (row) => row.accelerator), ...formColumns, countColumn, totalColumn(report.work),
    timeColumn('Mean', 'mean_ns'), timeColumn('Min', 'min_ns'), timeColumn('Max', 'max_ns'), timeColumn('Mean delay', 'delay_ns'),
    numberColumn('Rate', (row) => row.bytes / row.total_ns || 0, (rate) => (Number.isFinite(rate) ? rateOf(rate, 1) : '')),
  ], (row) => highlight(row.name, (event) => isOf(row, event) && data.texts[events.accelerator[event]] === row.accelerator));

  const groups = report.implicit_copies;
  addTable('Implicit copies', 'wide', groups, [
    textColumn('View', (group) => group.view), textColumn('Direction', directionOf), textColumn('Caused by', accessOf),
    countColumn, numberColumn('Moved', (group) => group.bytes, bytesInWords), totalColumn(groups),
  ], (group) => highlight(group.view, (event) => copyGroupOf(event) === group));

  const path = report.critical_path;
  const shares = [
    ...path.work,
    {name: 'On the host, before a submission', color: 'host', total_ns: path.host_ns},
    {name: 'Submitted, and waiting to start', color: 'wait', total_ns: path.wait_ns},
  ].filter((share) => share.total_ns > 0).sort((a, b) => b.total_ns - a.total_ns);
  addTable('Critical path', '', shares,
      [nameColumn, numberColumn('Share', (share) => share.total_ns, (time) => percentage(time, path.length_ns)), totalColumn(shares)],
      (share) => highlight(share.name, (event) => events.isCritical[event] && isOf(share, event)));

  const gaps = report.accelerators.flatMap((use) => use.longest_gaps.map((gap) => ({...gap, use}))).sort((a, b) => b.length_ns - a.length_ns);
  addTable('Longest idle gaps', '', gaps, [
    textColumn('Accelerator', (gap) => labelOfUse(gap.use)), textColumn('Where', (gap) => gap.description), timeColumn('Length', 'length_ns'),
  ], (gap) => frame(gap.begin_ns, gap.begin_ns + gap.length_ns));

  addTable('Accelerators', 'wide', report.accelerators, [
    textColumn('Accelerator', labelOfUse), timeColumn('Busy', 'busy_ns'), timeColumn('Idle', 'idle_ns'),
    timeColumn('Kernels', 'kernel_ns'), timeColumn('Copies', 'copy_ns'), timeColumn('Copies beside kernels', 'overlap_ns'),
  ]);
}
