// The ranks that compute longer than most.

// "ranks 4–7, 137 and 12 more": those of the first few runs of neighbours.
function showRanks(ranks, count) {
  const rising = [...ranks].sort((one, other) => one - other);
  const runs = runsOf(rising.map((rank, index) => rank - index)).map(({first, last}) =>
    rising.slice(first, last + 1),
  );
  const named = sortedDown(runs, run => -least(run, rank => ranks.indexOf(rank))).slice(0, 6);
  const spans = sortedDown(named, run => -run[0]).map(run => unique([run[0], run.at(-1)]).join('–'));
  const others = count - sum(named, run => run.length);
  const more = others > 0 ? ` and ${showCount(others)} more` : '';
  return `${count > 1 ? 'Ranks' : 'Rank'} ${spans.join(', ')}${more}`;
}

function slowRanksFinding({slow_ranks: {usual, count, slowest}}) {
  if (count === 0) return null;
  return [
    strong(showRanks(slowest.map(one => one.rank), count)),
    count > 1 ? ' compute for up to ' : ' computes for ',
    showTime(slowest[0].time.computing),
    `, against a median of ${showTime(usual)}.`,
  ];
}

function slowRanksSection({slow_ranks: {usual, count, slowest}, predicted}) {
  if (count === 0) return null;
  return section(
    'slow',
    'Slow ranks',
    caption(
      `Those that compute well over the median of ${showTime(usual)}.`,
      count > slowest.length && ` These are the slowest of ${showCount(count)}.`,
    ),
    shortTable(
      [
        {title: 'rank', cell: one => one.rank},
        {title: 'computing', number: true, cell: one => strong(showTime(one.time.computing))},
        {title: 'over the median', number: true, cell: one => showTime(one.time.computing - usual)},
        {title: '', cell: one => splitBar(one.time, predicted, 'wide')},
      ],
      slowest,
      5,
    ),
  );
}
