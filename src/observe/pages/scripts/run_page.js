// The page of `tutti run` and `tutti replay`. It takes what report/page/run_page.cpp writes, and
// the profile of observe/profile/profile.hpp.

const endings = {
  failed: 'A rank failed',
  aborted: 'The program aborted',
  misuse: 'MPI was misused',
  deadlock: 'Deadlock',
  time_limit: 'Stopped at the time limit',
  interrupted: 'Interrupted',
};

// Measured computation is not known to more.
const digitsOf = run => (run.summary.compute === 'measured' ? 3 : 4);

function endingSection({summary, explanation}) {
  if (summary.ending === 'finished') return null;
  return fill(
    section(
      'ending',
      'The run did not finish',
      caption('So this is no prediction: the page shows what happened until then.'),
      explanation && html('pre', {}, explanation),
    ),
    {class: 'alarm'},
    [],
  );
}

function communicationSection(profile) {
  return section(
    'communication',
    'Communication',
    html(
      'div',
      {class: 'columns'},
      html(
        'div',
        {id: 'matrix'},
        caption('Who sends to whom, within collectives too.'),
        matrixView(profile),
      ),
      html(
        'div',
        {id: 'functions'},
        caption('The time within each MPI function.'),
        functionsTable(profile),
      ),
    ),
  );
}

function parametersSection(run) {
  const pairs = entries =>
    table(
      [
        {title: 'name', cell: ([name]) => name},
        {title: 'value', cell: ([, value]) => code(String(value))},
      ],
      entries,
    );
  const {platform, ranks, ranks_as, model, tolerance, compute, core_speed, parameters} =
    run.summary;
  const general = {
    platform,
    ranks,
    ranks_as,
    model,
    tolerance,
    compute,
    core_speed,
    selector: run.selector,
  };
  return section(
    'parameters',
    'Parameters',
    caption('All that was in force.'),
    html(
      'div',
      {class: 'columns'},
      html('div', {}, html('h3', {}, 'The run'), pairs(Object.entries(general))),
      html('div', {}, html('h3', {}, 'The model'), pairs(Object.entries(parameters))),
    ),
  );
}

function runPage(run, profile) {
  const {ending, simulated_s, ranks, platform} = run.summary;
  const time = showTime(simulated_s, digitsOf(run));
  const program = run.command[0].split('/').at(-1);
  return {
    kind: run.summary.ranks_as === 'trace' ? 'replay' : 'run',
    name: `${program} on ${showCount(ranks, 'rank')}`,
    headline:
      ending === 'finished'
        ? `Predicted time: ${time}`
        : `${endings[ending] ?? 'Stopped'} after ${time}`,
    subject: [
      strong([program, ...run.command.slice(1)].join(' ')),
      ` · ${showCount(ranks, 'rank')} on ${platform}`,
    ],
    sections: [
      endingSection(run),
      answerSection(run, profile),
      sensitivitySection(run),
      criticalSection(profile),
    memorySection(profile),
      slowRanksSection(profile),
      regionsSection(profile),
      timelineSection(profile),
      communicationSection(profile),
      networkSection(run.network, profile.links),
      collectivesSection(run, profile),
      parametersSection(run),
    ],
  };
}
