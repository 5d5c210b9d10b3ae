// The page of `tutti sweep`. It draws what `--json` writes.

// A series is one value of each axis, run at every rank count.
function inSeries({points, ...rest}) {
  const axes = Object.keys(points[0].values);
  const valuesOf = point => axes.map(axis => point.values[axis]);
  const series = runsOf(points.map(point => JSON.stringify(valuesOf(point)))).map(
    ({first, last}) => ({values: valuesOf(points[first]), runs: points.slice(first, last + 1)}),
  );
  const varies = axes.map(axis => unique(points.map(point => point.values[axis])).length > 1);
  return {...rest, axes, varies, series};
}

const finishedRuns = series => series.runs.filter(run => run.seconds !== null);

function showMetric(metric) {
  if (typeof metric !== 'number') return metric;
  const isPlain = Math.abs(metric) >= 1e-3 && Math.abs(metric) < 1e6;
  return isPlain || metric === 0 ? String(rounded(metric, 4)) : rounded(metric, 4).toExponential();
}

// The run's time, as a part of `longest`.
function runBar(run, longest) {
  const split = Object.fromEntries(activities.map(({name}) => [name, run[name] * run.seconds]));
  return splitBar(split, longest, 'wide');
}

// By the lists that have several values.
function seriesName(sweep, series) {
  const names = sweep.axes.flatMap((axis, index) =>
    sweep.varies[index] ? [`${axis}=${series.values[index]}`] : [],
  );
  return names.join(' ') || 'the program';
}

function sweepHeadline(sweep) {
  const runs = sweep.series.flatMap(series => finishedRuns(series).map(run => ({series, ...run})));
  if (runs.length === 0) return 'No run finished';
  const widest = most(runs, run => run.ranks);
  const rivals = runs.filter(run => !sweep.weak || run.ranks === widest);
  const best = sortedDown(rivals, run => -run.seconds)[0];
  const setting = sweep.series.length > 1 ? `, with ${seriesName(sweep, best.series)}` : '';
  if (sweep.weak && best.efficiency !== null)
    return `Efficiency: ${showShare(best.efficiency)} on ${showCount(widest, 'rank')}${setting}`;
  return `Fastest: ${showTime(best.seconds)} on ${showCount(best.ranks, 'rank')}${setting}`;
}

function scalingSections(sweep) {
  const ranksAxis = {show: showCount, title: 'ranks'};
  const curves = figure =>
    sweep.series.map((series, index) => ({
      name: seriesName(sweep, series),
      colour: nthColour(index),
      points: series.runs.map(run => ({x: run.ranks, y: run[figure]})),
    }));
  // A logarithmic axis takes only numbers above zero.
  const chartOf = (figure, title, show) => {
    const values = sweep.series.flatMap(series => series.runs.map(run => run[figure]));
    const known = values.filter(value => value !== null);
    if (known.length === 0 || !known.every(value => typeof value === 'number' && value > 0))
      return null;
    return section(figure, `${title} against ranks`, lineChart(curves(figure), ranksAxis, {show}));
  };
  // A speed-up is against its curve's first run that has finished.
  const counts = unique(sweep.series.flatMap(series => series.runs.map(run => run.ranks)));
  const firsts = unique(sweep.series.map(series => finishedRuns(series)[0]?.ranks).filter(Boolean));
  const ideal = (first, name, figure) => ({
    name,
    colour: grey,
    dashed: true,
    points: counts.filter(ranks => ranks >= first).map(ranks => ({x: ranks, y: figure(ranks)})),
  });
  const idealSpeedUps = firsts.map(first =>
    ideal(first, firsts.length > 1 ? `ideal from ${first}` : 'ideal', ranks => ranks / first),
  );
  return [
    section(
      'time',
      'Time against ranks',
      lineChart(curves('seconds'), ranksAxis, {show: showTime}),
    ),
    section(
      'scaling',
      'Scaling',
      caption(
        "Against each curve's first run that has finished, for a problem ",
        sweep.weak ? 'that grows with the ranks.' : 'of fixed size.',
      ),
      html(
        'div',
        {class: 'columns'},
        html(
          'div',
          {},
          html('h3', {}, 'Speed-up'),
          lineChart([...curves('speedup'), ...idealSpeedUps], ranksAxis, {show: showFactor}),
        ),
        html(
          'div',
          {},
          html('h3', {}, 'Efficiency'),
          lineChart([...curves('efficiency'), ideal(least(firsts), 'ideal', () => 1)], ranksAxis, {
            show: showShare,
            scaleOf: linearScale,
          }),
        ),
      ),
    ),
    chartOf('metric', 'The metric', showMetric),
    chartOf('joules', 'Energy', showEnergy),
  ];
}

function runsTable(sweep) {
  const runs = sweep.series.flatMap(series => series.runs.map(run => ({series, ...run})));
  const longest = most(runs, run => run.seconds ?? 0);
  const figure = (title, name, show) =>
    runs.some(run => run[name] !== null) && {
      title,
      number: true,
      cell: run => (run.seconds === null || run[name] === null ? '–' : show(run[name], run)),
    };
  const scales = sweep.series[0].runs.length > 1;
  return table(
    [
      ...sweep.axes.map((axis, index) => ({title: axis, cell: run => run.series.values[index]})),
      {title: 'ranks', number: true, cell: run => showCount(run.ranks)},
      figure('time', 'seconds', (seconds, run) => showTime(seconds, run.exact ? 4 : 3)),
      {title: '', cell: run => run.failure || runBar(run, longest)},
      scales && figure('speed-up', 'speedup', showFactor),
      scales && figure('efficiency', 'efficiency', showShare),
      sweep.series.length > 1 && figure('against the first', 'gain', showFactor),
      figure('metric', 'metric', showMetric),
      figure('energy', 'joules', showEnergy),
      figure('messages', 'messages', showCount),
      figure('carrying', 'bytes', showBytes),
    ].filter(Boolean),
    runs,
  );
}

function sweepPage(outcome) {
  const sweep = inSeries(outcome);
  const runs = sweep.series.flatMap(series => series.runs);
  const failed = runs.filter(run => run.seconds === null).length;
  return {
    kind: 'sweep',
    name: `Sweep of ${sweep.command[0]}`,
    headline: sweepHeadline(sweep),
    subject: [
      showCount(runs.length, 'run'),
      ' of ',
      code(sweep.command.join(' ')),
      sweep.region && [', timed in the region ', code(sweep.region)],
      failed > 0 && `, of which ${showCount(failed)} failed`,
    ],
    sections: [
      ...(sweep.series[0].runs.length > 1 ? scalingSections(sweep) : []),
      section(
        'runs',
        'Every run',
        activityKey(),
        runsTable(sweep),
        sweep.notes.map(note => caption(`Note: ${note}.`)),
      ),
    ],
  };
}
