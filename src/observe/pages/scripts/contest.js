// Algorithms against each other. A contest is {sizes, rows: [{algorithm, seconds, notes}]}, with the
// sizes rising, and a time or null for each.

const bestTime = (contest, size) => least(contest.rows, row => row.seconds[size] ?? Infinity);

// For each size. Among equals, the winner of the size before stays.
function winnersOf(contest) {
  let winner;
  return contest.sizes.map((_, size) => {
    const best = bestTime(contest, size);
    if (winner?.seconds[size] !== best)
      winner = contest.rows.find(row => row.seconds[size] === best);
    return winner?.algorithm ?? null;
  });
}

function showSizes(sizes, {first, last}) {
  if (first === last) return showBytes(sizes[first]);
  return `${showBytes(sizes[first])} to ${showBytes(sizes[last])}`;
}

// Those that come nearest to winning are first.
function byMerit(contest) {
  const lags = row =>
    row.seconds.map((time, size) => (time === null ? 1e3 : shareOf(time, bestTime(contest, size))));
  return sortedDown(contest.rows, row => -least(lags(row)) - sum(lags(row)) / 1e6);
}

function contestChart(contest, colourOf, moreCurves = []) {
  const curves = byMerit(contest).map(row => ({
    name: row.algorithm,
    colour: colourOf(row.algorithm),
    points: contest.sizes.map((bytes, size) => ({x: bytes, y: row.seconds[size]})),
  }));
  return lineChart([...moreCurves, ...curves], {show: showBytes, title: 'size'}, {show: showTime});
}

function contestCell(contest, row, size) {
  const time = row.seconds[size];
  const best = bestTime(contest, size);
  if (time === null) return html('td', {class: 'number faint', tip: row.notes?.[size]}, '–');
  const lag = best > 0 ? time / best : 1;
  return html(
    'td',
    {
      class: time === best ? 'number best' : 'number',
      style: {background: shade(lagRamp, Math.log(lag) / Math.log(8))},
      tip: `${row.algorithm}: ${time === best ? 'the fastest' : `${showFactor(lag)} the fastest's time`}`,
    },
    showTime(time),
  );
}

function contestGrid(contest, colourOf) {
  const head = contest.sizes.map(bytes => html('th', {class: 'number'}, showBytes(bytes)));
  const body = byMerit(contest).map(row =>
    html(
      'tr',
      {},
      html('td', {}, swatch(colourOf(row.algorithm)), row.algorithm),
      contest.sizes.map((_, size) => contestCell(contest, row, size)),
    ),
  );
  return [
    html(
      'div',
      {class: 'scrolls'},
      html(
        'table',
        {class: 'grid'},
        html('thead', {}, html('tr', {}, html('th', {}, 'algorithm'), head)),
        html('tbody', {}, body),
      ),
    ),
    rampKey(lagRamp, 'the fastest', '8× as long, or more'),
  ];
}
