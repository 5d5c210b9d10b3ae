// What the timeline shows, from the bottom up. A layer has paint(context, time, ranks), where the
// last two are Extents. It may have describe(rank, instant), and a title if it can be switched off.

const regionColour = index =>
  ['#7d3c98', '#c9304a', '#566173', '#0d8799', '#8a6d1a', '#e07bb5'][index % 6];

const inView = (time, begin, end) => end >= time.from && begin <= time.to;
const covers = (one, rank, instant) =>
  one.rank === rank && one.begin <= instant && instant < one.end;
const spanOf = ([rank, begin, end, activity, site]) => ({rank, begin, end, activity, site});

// From `top` to `bottom` of the rank's row, as shares of its height.
function paintStretch(context, time, ranks, {rank, begin, end}, top, bottom) {
  if (!inView(time, begin, end) || rank + 1 < ranks.from || rank > ranks.to) return;
  const left = time.pixelOf(Math.max(begin, time.from));
  const y = ranks.pixelOf(rank + top);
  context.fillRect(
    left,
    y,
    time.pixelOf(Math.min(end, time.to)) - left,
    ranks.pixelOf(rank + bottom) - y,
  );
}

function spansLayer({timeline, sites, predicted}) {
  const spans = timeline.spans.map(spanOf);
  const byActivity = activities.map((_, index) => spans.filter(span => span.activity === index));
  return {
    shown: true,
    finestTime: Math.max(1e-9, predicted * 1e-9),
    fewestRanks: 4,
    paint(context, time, ranks) {
      // Colours add up, so that spans narrower than a pixel mix in proportion.
      context.globalCompositeOperation = 'lighter';
      const bottom = ranks.pixels / ranks.length > 9 ? 0.9 : 1;
      byActivity.forEach((some, index) => {
        context.fillStyle = activities[index].colour;
        for (const span of some) paintStretch(context, time, ranks, span, 0, bottom);
      });
    },
    describe(rank, instant) {
      const span = spans.find(one => covers(one, rank, instant));
      if (!span) return null;
      const site = sites[span.site];
      const call = site?.function && `${span.activity === 0 ? 'before' : 'in'} ${site.function}`;
      return [
        `rank ${rank}: ${activities[span.activity].name} for ${showTime(span.end - span.begin)}`,
        call,
        site?.place,
      ]
        .filter(Boolean)
        .join('\n');
    },
  };
}

function cellsLayer({timeline: {cells}, ranks: rankCount}) {
  const sharesAt = cell =>
    activities.map(({name}) => parseInt(cells[name].slice(2 * cell, 2 * cell + 2), 16) / 255);
  const pixels = new ImageData(cells.columns, cells.rows);
  for (let cell = 0; cell < cells.rows * cells.columns; ++cell) {
    const shares = sharesAt(cell);
    const mix = part =>
      sum([0, 1, 2], index => shares[index] * activities[index].rgb[part]) / sum(shares);
    pixels.data.set([mix(0), mix(1), mix(2), 255 * sum(shares)], 4 * cell);
  }
  const image = html('canvas', {width: cells.columns, height: cells.rows});
  image.getContext('2d').putImageData(pixels, 0, 0);
  return {
    shown: true,
    finestTime: 16 * cells.column_time,
    fewestRanks: 4 * cells.ranks_per_row,
    paint(context, time, ranks) {
      const [left, top] = [time.pixelOf(0), ranks.pixelOf(0)];
      context.imageSmoothingEnabled = false;
      context.drawImage(
        image,
        left,
        top,
        time.pixelOf(cells.columns * cells.column_time) - left,
        ranks.pixelOf(cells.rows * cells.ranks_per_row) - top,
      );
    },
    describe(rank, instant) {
      const [row, column] = [
        Math.floor(rank / cells.ranks_per_row),
        Math.floor(instant / cells.column_time),
      ];
      if (row >= cells.rows || column >= cells.columns) return null;
      const shares = sharesAt(row * cells.columns + column);
      return [
        `${showBin(row, cells.ranks_per_row, rankCount)} at ${showTime(instant, 4)}`,
        ...activities.map(({name}, index) => `${name}: ${showShare(shares[index])}`),
      ].join('\n');
    },
  };
}

function regionsLayer({timeline, regions, ranks: rankCount}) {
  const visits = timeline.visits.map(([rank, begin, end, region, depth]) => ({
    rank,
    begin,
    end,
    region,
    depth,
  }));
  return {
    title: 'regions',
    shown: rankCount <= 32,
    paint(context, time, ranks) {
      for (const visit of visits.filter(one => one.depth < 3)) {
        context.fillStyle = regionColour(visit.region);
        paintStretch(context, time, ranks, visit, 0.2 * visit.depth, 0.2 * (visit.depth + 1));
      }
    },
    describe(rank, instant) {
      const within = sortedDown(
        visits.filter(one => covers(one, rank, instant)),
        one => -one.depth,
      );
      return (
        within.length > 0 && `region ${within.map(visit => regions[visit.region].name).join(' › ')}`
      );
    },
  };
}

function messagesLayer({timeline: {messages}}) {
  return {
    title: 'messages',
    shown: messages.length <= 300,
    paint(context, time, ranks) {
      Object.assign(context, {strokeStyle: 'rgb(255 255 255 / 75%)', lineWidth: 1});
      for (const [from, to, sent, arrived] of messages) {
        if (!inView(time, sent, arrived)) continue;
        context.beginPath();
        context.moveTo(time.pixelOf(sent), ranks.pixelOf(from + 0.5));
        context.lineTo(time.pixelOf(arrived), ranks.pixelOf(to + 0.5));
        context.stroke();
      }
    },
  };
}

function criticalPathLayer({timeline}) {
  const path = timeline.critical_path.map(spanOf);
  return {
    title: 'critical path',
    shown: true,
    paint(context, time, ranks) {
      const legs = path.filter(span => inView(time, span.begin, span.end));
      // A path that jumps all the time must not hide what lies under it.
      const jumps = runsOf(legs.map(leg => leg.rank)).length;
      const lineWidth = clamp((0.3 * time.pixels) / jumps, 0.25, 1.5);
      Object.assign(context, {strokeStyle: '#1b2430', lineWidth, lineJoin: 'round'});
      context.beginPath();
      for (const {rank, begin, end} of legs) {
        for (const instant of [begin, end])
          context.lineTo(
            time.pixelOf(clamp(instant, time.from, time.to)),
            ranks.pixelOf(rank + 0.5),
          );
      }
      context.stroke();
    },
    describe(rank, instant) {
      const leg = path.find(one => one.begin <= instant && instant < one.end);
      return leg && `the critical path is on ${leg.rank === rank ? 'this rank' : `rank ${leg.rank}`}`;
    },
  };
}

function timelineLayers(profile) {
  const {spans, visits, messages, critical_path} = profile.timeline;
  return [
    spans.length > 0 ? spansLayer(profile) : cellsLayer(profile),
    visits.length > 0 && regionsLayer(profile),
    messages.length > 0 && messagesLayer(profile),
    critical_path.length > 0 && criticalPathLayer(profile),
  ].filter(Boolean);
}
