// Where a run's time went: in all, along the critical path, by region and by function.

const activities = [
  {name: 'computing', rgb: [47, 148, 104], meaning: 'outside MPI'},
  {name: 'transferring', rgb: [58, 120, 216], meaning: 'a message is under way'},
  {name: 'waiting', rgb: [240, 170, 70], meaning: 'for another rank'},
].map(activity => ({...activity, colour: `rgb(${activity.rgb})`}));

const totalOf = split => sum(activities, ({name}) => split[name]);
const siteName = site => site.function || 'no MPI call';

const activityKey = (...more) =>
  html(
    'div',
    {class: 'key'},
    activities.map(({name, colour}) => html('span', {}, swatch(colour), name)),
    more,
  );

function splitBar(split, whole, size) {
  const parts = activities.map(({name, colour}) => ({colour, share: shareOf(split[name], whole)}));
  const tip = activities.map(({name}) => `${name}: ${showTime(split[name])}`).join('\n');
  return fill(bar(parts, size), {tip}, []);
}

function errorFinding(error) {
  if (!error) return null;
  if (error.median === null) return ['The error to expect is unknown: ', error.source, '.'];
  return [
    'The error to expect in communication is ',
    strong(showShare(error.median)),
    `, ${error.source}.`,
  ];
}

function findings(run, profile) {
  const [site] = profile.sites;
  const [link] = profile.links;
  const share = seconds => showShare(shareOf(seconds, profile.predicted));
  return html(
    'ul',
    {class: 'findings'},
    [
      site?.function && [
        strong(share(totalOf(site.critical))),
        ' of the critical path is in ',
        code(site.function),
        site.critical.computing > 0 && ' and the computation before it',
        site.place && `, at ${site.place}`,
        '.',
      ],
      slowRanksFinding(profile),
      memoryFinding(profile),
      ...run.advice.map(advice => adviceFinding(advice, run, profile)),
      sensitivityFinding(run),
      link && [
        'The busiest link, ',
        code(link.name),
        ', carried ',
        strong(showShare(link.load)),
        ' of what it could have.',
      ],
      run.summary.compute === 'none' && [
        "The program's own computation was not measured (",
        code('--compute none'),
        ').',
      ],
      errorFinding(run.summary.expected_error),
    ]
      .filter(Boolean)
      .map(parts => html('li', {}, parts)),
  );
}

function answerSection(run, profile) {
  const tile = ({name, colour, meaning}) =>
    html(
      'div',
      {'data-activity': name},
      html('span', {}, swatch(colour), name),
      strong([
        showShare(shareOf(profile.mean[name], profile.predicted)),
        ' ',
        faint(showTime(profile.mean[name])),
      ]),
      html('small', {}, faint(meaning)),
    );
  const traffic = html(
    'div',
    {},
    'sent',
    strong(showBytes(run.summary.bytes)),
    html('small', {}, faint(`in ${showCount(run.summary.messages, 'message')}`)),
  );
  const {joules, simulated_s} = run.summary;
  const energy =
    joules !== undefined &&
    html(
      'div',
      {id: 'energy'},
      'energy',
      strong(showEnergy(joules)),
      html('small', {}, faint(`at ${showCount(rounded(shareOf(joules, simulated_s), 3))} W`)),
    );
  return section(
    'split',
    'Where the time goes',
    splitBar(profile.mean, profile.predicted, 'large'),
    html('div', {class: 'tiles'}, activities.map(tile), traffic, energy),
    findings(run, profile),
  );
}

function criticalSection(profile) {
  const sites = profile.sites.filter(site => totalOf(site.critical) > 0);
  const longest = most(sites, site => totalOf(site.critical));
  if (sites.length === 0) return null;
  return section(
    'critical',
    'Critical path',
    caption(
      'The chain of work that sets the time: only what is on it can shorten the run. ',
      'A call counts with the computation that leads up to it.',
    ),
    shortTable(
      [
        {title: 'call', cell: site => code(siteName(site))},
        {title: 'where', cell: site => site.place},
        {title: 'calls, all ranks', number: true, cell: site => showCount(site.calls)},
        {title: 'on the path', number: true, cell: site => showTime(totalOf(site.critical))},
        {
          title: 'share',
          number: true,
          cell: site => strong(showShare(shareOf(totalOf(site.critical), profile.predicted))),
        },
        {title: '', cell: site => splitBar(site.critical, longest, 'wide')},
      ],
      sites,
      5,
    ),
  );
}

function regionsSection({regions}) {
  const longest = most(regions, region => totalOf(region.mean));
  if (regions.length === 0) return null;
  return section(
    'regions',
    'Regions',
    caption(
      'What the program has marked with ',
      code('MPI_Pcontrol'),
      '. Times are those of one rank.',
    ),
    shortTable(
      [
        {title: 'region', cell: (region, index) => [swatch(regionColour(index)), region.name]},
        {title: 'ranks', number: true, cell: region => showCount(region.ranks)},
        {title: 'visits', number: true, cell: region => showCount(region.visits)},
        {title: 'mean', number: true, cell: region => strong(showTime(totalOf(region.mean)))},
        {title: 'longest', number: true, cell: region => showTime(region.longest)},
        {title: '', cell: region => splitBar(region.mean, longest, 'wide')},
      ],
      regions,
      12,
    ),
  );
}

function functionsTable({functions}) {
  const withinMpi = one => ({...one.mean, computing: 0});
  const called = functions.filter(one => one.function);
  const longest = most(called, one => totalOf(withinMpi(one)));
  return shortTable(
    [
      {title: 'function', cell: one => code(one.function)},
      {title: 'calls', number: true, cell: one => showCount(one.calls)},
      {title: 'mean rank', number: true, cell: one => showTime(totalOf(withinMpi(one)))},
      {title: '', cell: one => splitBar(withinMpi(one), longest)},
    ],
    called,
    12,
  );
}
