// Each collective of a run, and the algorithms that would shorten it.

// Times are those of the mean rank.
function collectiveRows(run, profile) {
  return profile.collectives.map((calls, index) => ({
    ...calls,
    ...run.rivalries[index],
    time: (calls.time * calls.ranks) / profile.ranks,
  }));
}

// A saving is promised only if a replay has shown it, and the program would make the same calls.
function adviceFinding({option, saving}, run, profile) {
  if (saving === null) {
    return [
      code(option),
      ' is worth a try: it is faster with the network to itself.',
      ' This run could not be replayed with it.',
    ];
  }
  const amount = [strong(showTime(saving)), ` (${showShare(saving / profile.predicted)})`];
  if (!run.reacts_to_time)
    return [code(option), ' would save ', amount, ', as a replay of the whole run shows.'];
  return [
    code(option),
    ' is worth a try: a replay of the same calls is shorter by ',
    amount,
    '. But the program polls, watches the clock or takes what comes first, so it may act otherwise.',
  ];
}

function showAlgorithm(algorithm) {
  const [name, ...parameters] = algorithm.split(',');
  return [name, html('small', {}, faint(parameters.join(', ')))];
}

function bestAlgorithm(row) {
  if (row.as_run === null || row.unjudged === row.rivals) return faint('not compared');
  const tried =
    row.unjudged > 0 &&
    html('small', {}, faint(` of ${row.rivals - row.unjudged} others tried, out of ${row.rivals}`));
  if (!row.best) return [faint('the one that ran'), tried];
  return [strong(row.best), faint(` ${showFactor(row.as_run / row.best_time)} as fast`), tried];
}

function collectivesSection(run, profile) {
  const rows = collectiveRows(run, profile);
  const uneven = rows.some(row => row.best && /[vw]$/.test(row.collective));
  if (rows.length === 0) return null;
  return section(
    'collectives',
    'Collectives',
    caption(
      'Each algorithm was timed for one call on the same hosts, with the network to itself.',
      ' The fastest of them need not shorten the run.',
      uneven && ' Uneven blocks were taken as equal.',
    ),
    shortTable(
      [
        {title: 'collective', cell: row => code(row.collective)},
        {title: 'ranks', number: true, cell: row => showCount(row.ranks)},
        {title: 'size', number: true, cell: row => showBytes(row.bytes)},
        {title: 'calls', number: true, cell: row => showCount(row.calls)},
        {title: 'mean rank', number: true, cell: row => showTime(row.time)},
        {title: 'ran', cell: row => showAlgorithm(row.algorithm)},
        {title: 'fastest alone', cell: bestAlgorithm},
      ],
      rows,
      10,
    ),
    run.benches.length > 0 && [
      html('h3', {}, 'The comparison was cut short'),
      caption(
        "It may take only a share of the run's own work. To try every algorithm on the longest of those that were left:",
      ),
      run.benches.map(command),
    ],
  );
}
