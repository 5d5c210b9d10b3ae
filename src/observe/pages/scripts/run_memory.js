// The computation that waits for memory, by the call that it leads up to.

const memoryShare = site => shareOf(site.memory.seconds, site.mean.computing);
const isBoundByMemory = site => memoryShare(site) > 0.5;

function memoryFinding(profile) {
  const share = shareOf(sum(profile.sites, site => site.memory.seconds), profile.mean.computing);
  const bound = profile.sites.filter(isBoundByMemory).length;
  return (
    share >= 0.1 && [
      strong(showShare(share)),
      ' of the computation waits for memory',
      bound > 0 && `, which bounds it at ${showCount(bound, 'call site')}`,
      '.',
    ]
  );
}

function memorySection(profile) {
  const sites = profile.sites.filter(site => site.memory.seconds > 0);
  if (sites.length === 0) return null;
  sites.sort((one, other) => other.memory.seconds - one.memory.seconds);
  return section(
    'memory',
    'Memory',
    caption(
      'The computation before each call that needs more data than the caches hold. ',
      'Figures are those of a mean rank, and the traffic is an estimate.',
    ),
    shortTable(
      [
        {title: 'before', cell: site => code(siteName(site))},
        {title: 'where', cell: site => site.place},
        {title: 'computing', number: true, cell: site => showTime(site.mean.computing)},
        {title: 'traffic', number: true, cell: site => showBytes(site.memory.bytes)},
        {title: 'waits for memory', number: true, cell: site => showShare(memoryShare(site))},
        {title: 'bound by', cell: site => (isBoundByMemory(site) ? strong('memory') : 'the core')},
      ],
      sites,
      5,
    ),
  );
}
