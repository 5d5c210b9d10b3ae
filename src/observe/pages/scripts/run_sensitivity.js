// What a faster network, core or memory would gain.

const upgrades = {
  bandwidth: "twice the network's bandwidth",
  latency: "half the network's latency",
  core: "twice the core's speed",
  memory: "twice the memory's speed",
};

// Less is within the error that the network is allowed.
const isGain = (saving, run) => Math.abs(saving) > run.summary.tolerance * run.summary.simulated_s;

function sensitivityFinding(run) {
  const [best] = sortedDown(run.sensitivity, one => one.saving);
  if (!(best?.saving > 0) || !isGain(best.saving, run)) return null;
  return [
    `Of faster hardware, ${upgrades[best.upgrade]} would save most: `,
    strong(showShare(best.saving / run.summary.simulated_s)),
    '.',
  ];
}

function sensitivitySection(run) {
  const whole = run.summary.simulated_s;
  const rows = run.sensitivity;
  if (run.summary.ending !== 'finished') return null;
  if (rows.length === 0) {
    return section(
      'sensitivity',
      'Faster hardware',
      caption(
        'This run could not be replayed within the cost that a page may have. To see what faster hardware would gain, give ',
        code('tutti sweep'),
        ' a list such as ',
        code('--set scale.bandwidth=1,2'),
        '.',
      ),
    );
  }
  const showSaving = ({saving}) => {
    if (!isGain(saving, run)) return faint('nothing');
    const share = showShare(Math.abs(saving) / whole);
    return saving > 0 ? strong(share) : `loses ${share}`;
  };
  return section(
    'sensitivity',
    'Faster hardware',
    caption(
      'Each change alone, from a replay of the whole run with the same computation.',
      run.reacts_to_time &&
        ' The program polls, watches the clock or takes what comes first, so it may act otherwise.',
    ),
    table(
      [
        {title: 'with', cell: row => upgrades[row.upgrade]},
        {title: 'time', number: true, cell: row => showTime(whole - row.saving, digitsOf(run))},
        {title: 'saves', number: true, cell: showSaving},
        {
          title: '',
          cell: row =>
            bar([{share: Math.max(shareOf(row.saving, whole), 0), colour: nthColour(0)}], 'wide'),
        },
      ],
      rows,
    ),
  );
}
