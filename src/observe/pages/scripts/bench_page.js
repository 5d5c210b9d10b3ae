// The page of `tutti bench`. Its data are a contest, with {collective, platform, ranks}.

function benchHeadline(bench, runs) {
  const winners = unique(runs.map(run => run.key));
  if (winners.length === 0) return `No algorithm can take this ${bench.collective}`;
  if (winners.length === 1) return `The fastest ${bench.collective} is ${winners[0]}`;
  return (
    `The fastest ${bench.collective} is ${runs[0].key} at ${showBytes(bench.sizes[runs[0].first])}` +
    `, and ${runs.at(-1).key} at ${showBytes(bench.sizes[runs.at(-1).last])}`
  );
}

function benchPage(bench) {
  const runs = runsOf(winnersOf(bench)).filter(run => run.key !== null);
  const colourOf = coloursOf(runs.map(run => run.key));
  const notes = bench.rows.flatMap(row =>
    unique(row.notes.filter(Boolean)).map(note => html('li', {}, code(row.algorithm), `: ${note}`)),
  );
  return {
    kind: 'bench',
    name: `${bench.collective} of ${showCount(bench.ranks, 'rank')}`,
    headline: benchHeadline(bench, runs),
    subject: `${showCount(bench.ranks, 'rank')} on ${bench.platform}`,
    sections: [
      section(
        'winners',
        'Winners',
        caption('The fastest algorithm at each size that was tried; of equals, the first.'),
        bands(
          runs.map(run => ({
            weight: run.last - run.first + 1,
            colour: colourOf(run.key),
            title: run.key,
            detail: showSizes(bench.sizes, run),
          })),
        ),
      ),
      section(
        'curves',
        'Time against size',
        caption(
          'From when all ranks enter until the last one leaves. Point at a name to pick its curve out.',
        ),
        contestChart(bench, colourOf),
      ),
      section(
        'times',
        'Every time',
        contestGrid(bench, colourOf),
        notes.length > 0 && html('ul', {class: 'findings faint'}, notes),
      ),
    ],
  };
}
