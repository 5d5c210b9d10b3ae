// The page of `tutti sweep`. It draws what `--json` writes.

// A series is one value of each axis, run at every rank count.
function inSeries({command, points}) {
  const axes = Object.keys(points[0].values);
  const valuesOf = point => axes.map(axis => point.values[axis]);
  const series = runsOf(points.map(point => JSON.stringify(valuesOf(point)))).map(
    ({first, last}) => ({values: valuesOf(points[first]), runs: points.slice(first, last + 1)}),
  );
  return {command, axes, series};
}

const finishedRuns = series => series.runs.filter(run => run.seconds !== null);

function seriesName(sweep, series) {
  return (
    sweep.axes.map((axis, index) => `${axis}=${series.values[index]}`).join(' ') || 'the program'
  );
}

function sweepHeadline(sweep) {
  const runs = sweep.series.flatMap(series => finishedRuns(series).map(run => ({series, ...run})));
  if (runs.length === 0) return 'No run finished';
  const best = sortedDown(runs, run => -run.seconds)[0];
  const setting = sweep.series.length > 1 ? `, with ${seriesName(sweep, best.series)}` : '';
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
      caption("Against each curve's first run that has finished, for a problem of fixed size."),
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
  ];
}

function runsTable(sweep) {
  const runs = sweep.series.flatMap((series, index) =>
    series.runs.map(run => ({series, index, ...run})),
  );
  const longest = most(runs, run => run.seconds ?? 0);
  const figure = (title, name, show) =>
    runs.some(run => run[name] !== null) && {
      title,
      number: true,
      cell: run => (run.seconds === null || run[name] === null ? '–' : show(run[name])),
    };
  const scales = sweep.series[0].runs.length > 1;
  return table(
    [
      ...sweep.axes.map((axis, index) => ({title: axis, cell: run => run.series.values[index]})),
      {title: 'ranks', number: true, cell: run => showCount(run.ranks)},
      figure('time', 'seconds', seconds => showTime(seconds, 4)),
      {
        title: '',
        cell: run =>
          run.failure ||
          bar([{share: shareOf(run.seconds, longest), colour: nthColour(run.index)}]),
      },
      scales && figure('speed-up', 'speedup', showFactor),
      scales && figure('efficiency', 'efficiency', showShare),
      sweep.series.length > 1 && figure('against the first', 'gain', showFactor),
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
      failed > 0 && `, of which ${showCount(failed)} failed`,
    ],
    sections: [
      ...(sweep.series[0].runs.length > 1 ? scalingSections(sweep) : []),
      section('runs', 'Every run', runsTable(sweep)),
    ],
  };
}
