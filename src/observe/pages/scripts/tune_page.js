// The page of `tutti tune`. Its data follow tools/tune/outcome.hpp; a range without an end has a null.

const heatGain = heat =>
  heat.chosen.seconds > 0 ? heat.by_default.seconds / heat.chosen.seconds : 1;
const bestGain = outcome => Math.max(1, most(outcome.heats, heatGain));
const familyOf = algorithm => algorithm.split(',')[0];
const outcomeName = outcome => `${outcome.collective} of ${showCount(outcome.ranks, 'rank')}`;

// An algorithm's best parameters differ from size to size, so its curve goes by its name alone.
function contestOf({heats}) {
  const names = unique(heats.flatMap(heat => heat.finishers.map(one => familyOf(one.algorithm))));
  const timeIn = (heat, name) =>
    heat.finishers.find(one => familyOf(one.algorithm) === name)?.seconds ?? null;
  return {
    sizes: heats.map(heat => heat.bytes),
    rows: names.map(algorithm => ({
      algorithm,
      seconds: heats.map(heat => timeIn(heat, algorithm)),
    })),
  };
}

function showRange({from, to}) {
  if (to === null) return from === 0 ? 'every size' : `from ${showBytes(from)}`;
  return from === 0 ? `below ${showBytes(to)}` : `${showBytes(from)} to ${showBytes(to)}`;
}

function rangesTable({ranges, heats}, colourOf) {
  const gains = ({from, to}) => {
    const within = heats.filter(heat => heat.bytes >= from && heat.bytes < (to ?? Infinity));
    if (within.length === 0) return '–';
    return unique([least(within, heatGain), most(within, heatGain)].map(showFactor)).join(' to ');
  };
  return table(
    [
      {title: 'sizes', cell: showRange},
      {
        title: 'algorithm',
        cell: ({algorithm}) =>
          algorithm
            ? [swatch(colourOf(familyOf(algorithm))), algorithm]
            : faint('the default stays'),
      },
      {
        title: 'gain',
        number: true,
        cell: range => (range.algorithm ? html('span', {class: 'gain'}, gains(range)) : '–'),
      },
    ],
    ranges,
  );
}

// An algorithm that has a rule keeps its colour at every rank count of its collective.
function ruleColours(outcome, outcomes) {
  const ruled = ({ranges}) => ranges.map(range => familyOf(range.algorithm)).filter(Boolean);
  const colourOf = coloursOf(
    outcomes.filter(one => one.collective === outcome.collective).flatMap(ruled),
  );
  return name => (ruled(outcome).includes(name) ? colourOf(name) : grey);
}

function outcomeView(outcome, outcomes) {
  const colourOf = ruleColours(outcome, outcomes);
  const byDefault = {
    name: 'the default',
    colour: 'var(--ink)',
    dashed: true,
    points: outcome.heats.map(heat => ({x: heat.bytes, y: heat.by_default.seconds})),
  };
  return [
    html('h3', {}, outcomeName(outcome)),
    caption(
      'Each algorithm with its best parameters. One that fell far behind was not timed to its end.',
    ),
    contestChart(contestOf(outcome), colourOf, [byDefault]),
    html(
      'h3',
      {},
      `The rules for ${showSpan('communicator size', outcome.fewest_ranks, outcome.most_ranks)}`,
    ),
    rangesTable(outcome, colourOf),
  ];
}

// A row for each collective and rank count, along one axis of sizes.
function winnersMap(outcomes, choose) {
  const sizes = outcomes.flatMap(outcome => outcome.heats.map(heat => heat.bytes));
  const {at, high} = logScale([...sizes, 2 * most(sizes)]);
  const band = (outcome, from, to, algorithm) => {
    const within = outcome.heats.filter(heat => heat.bytes >= from && heat.bytes < to);
    const gain = algorithm && within.length > 0 ? `${showFactor(most(within, heatGain))} · ` : '';
    return {
      weight: 100 * (at(Math.min(to, high)) - at(Math.min(from, high))),
      colour: algorithm ? ruleColours(outcome, outcomes)(familyOf(algorithm)) : 'var(--faint)',
      title: algorithm || 'the default',
      detail: gain + showRange({from, to: to < Infinity ? to : null}),
    };
  };
  const bandsOf = outcome => {
    const edges = unique([
      0,
      ...outcome.ranges.flatMap(({from, to}) => [from, to ?? Infinity]),
      Infinity,
    ]);
    const algorithmFrom = from => outcome.ranges.find(range => range.from === from)?.algorithm;
    return bands(
      edges
        .slice(1)
        .map((to, index) => band(outcome, edges[index], to, algorithmFrom(edges[index]))),
    );
  };
  return html(
    'div',
    {class: 'winners'},
    outcomes.map((outcome, index) => [
      html('a', {href: '#curves', onclick: () => choose(index)}, outcomeName(outcome)),
      bandsOf(outcome),
    ]),
  );
}

function billSection({program}) {
  const row = (title, seconds, colour) => ({title, seconds, colour});
  if (!program) return null;
  return section(
    'program',
    "The program's time",
    table(
      [
        {title: '', cell: ({title}) => title},
        {title: 'time', number: true, cell: ({seconds}) => strong(showTime(seconds, 4))},
        {
          title: '',
          cell: ({seconds, colour}) =>
            bar([{share: shareOf(seconds, most(Object.values(program))), colour}], 'wide'),
        },
      ],
      [
        row('as it ran', program.as_run, grey),
        row('by default', program.by_default, grey),
        row('tuned, an estimate', program.tuned, nthColour(2)),
      ],
    ),
  );
}

function tunePage(tuning) {
  const {outcomes} = tuning;
  const [best] = sortedDown(outcomes, bestGain);
  const detail = html('div');
  const menu =
    outcomes.length > 0 &&
    choices(outcomes.map(outcomeName), index =>
      detail.replaceChildren(...outcomeView(outcomes[index], outcomes)),
    );
  return {
    kind: 'tune',
    name: 'Tuning',
    headline:
      best && bestGain(best) > 1
        ? `Up to ${showFactor(bestGain(best))} as fast as the default, in ${outcomeName(best)}`
        : 'The default is as good as any algorithm tried',
    subject: `Rules in the format ${tuning.format}, against the selector ${tuning.selector}, on ${tuning.platforms.join('; ')}`,
    sections: [
      billSection(tuning),
      menu &&
        section(
          'winners',
          'Winners',
          caption(
            `By size, each with its largest gain. A rule must beat the default by ${showShare(tuning.margin)}.`,
          ),
          winnersMap(outcomes, index => menu.children[index].click()),
        ),
      menu && section('curves', 'Time against size', outcomes.length > 1 && menu, detail),
      section('use', 'Using the rules', html('pre', {}, tuning.instructions)),
    ],
  };
}
