// The page of `tutti algorithms COLLECTIVE=NAME`: a row for each rank, and a column for each step.

function stepsGeometry(story, width) {
  const tiles = story.steps[0].held[0].length;
  const columns = tiles / story.tile_rows;
  const tileWidth = Math.min(12, Math.min(72, width / 8) / columns);
  const tileHeight = story.tile_rows > 1 ? Math.max(2, 32 / story.tile_rows) : 16;
  const box = {width: columns * tileWidth, height: story.tile_rows * tileHeight};
  const rowHeight = box.height + (story.ranks > 16 ? 8 : 18);
  const left = 54;
  const room = width - left - box.width - 4;
  const stepsInRow = Math.min(
    clamp(story.steps.length - 1, 3, story.steps.length > 7 ? 5 : 6),
    Math.max(1, Math.floor(room / (box.width + 72))),
  );
  const pitch = room / stepsInRow;
  return {
    width,
    columns,
    tileWidth,
    tileHeight,
    box,
    rowHeight,
    stepsInRow,
    x: column => left + column * pitch,
    y: rank => 34 + (rank + 0.5) * rowHeight,
  };
}

// One path for each colour and strength, since an alltoall has many thousands of tiles.
function holdings(held, geometry, x) {
  const {columns, tileWidth, tileHeight, box} = geometry;
  const outlines = new Map();
  held.forEach((percents, rank) =>
    percents.forEach((percent, tile) => {
      if (percent === 0) return;
      const hue = Math.round(225 - (250 * (tile % columns)) / columns);
      const lightness = inTheme({light: 92 - 0.48 * percent, dark: 18 + 0.44 * percent});
      const colour = `hsl(${hue} 55% ${lightness}%)`;
      const left = x + (tile % columns) * tileWidth;
      const top = geometry.y(rank) - box.height / 2 + Math.floor(tile / columns) * tileHeight;
      const outline = `M${left} ${top}h${tileWidth}v${tileHeight}h${-tileWidth}z`;
      outlines.set(colour, (outlines.get(colour) ?? '') + outline);
    }),
  );
  return [
    held.map((_, rank) =>
      svg('rect', {x, y: geometry.y(rank) - box.height / 2, ...box, fill: 'none', stroke: grey}),
    ),
    [...outlines].map(([fill, d]) => svg('path', {d, fill})),
  ];
}

function messageArrow({from, to, bytes}, geometry, column, largest) {
  return svg('line', {
    class: 'message',
    'data-from': from,
    'data-to': to,
    'marker-end': 'url(#arrowhead)',
    x1: geometry.x(column) + geometry.box.width + 4,
    y1: geometry.y(from),
    x2: geometry.x(column + 1) - 5,
    y2: geometry.y(to),
    stroke: 'var(--ink)',
    'stroke-opacity': 0.65,
    'stroke-width': 1 + 1.6 * shareOf(bytes, largest),
    tip: `rank ${from} to rank ${to}: ${showBytes(bytes)}`,
  });
}

function stepTitle(number, messages, geometry, column) {
  const x = (geometry.x(column) + geometry.box.width + geometry.x(column + 1)) / 2;
  const sizes = unique(messages.map(message => message.bytes));
  const size = `${sizes.length > 1 ? 'up to ' : ''}${showBytes(most(sizes))}`;
  return [
    svg('text', {x, y: 12, 'text-anchor': 'middle', class: 'best'}, `step ${number}`),
    svg('text', {x, y: 27, 'text-anchor': 'middle'}, `${messages.length} × ${size}`),
  ];
}

// From the state after step `first`, for as many steps as fit.
function stepsRow(story, geometry, first, largest) {
  const steps = story.steps.slice(first, first + geometry.stepsInRow + 1);
  const height = geometry.y(story.ranks);
  const hosts = story.ranks_per_host > 1 ? Math.ceil(story.ranks / story.ranks_per_host) : 0;
  return svg(
    'svg',
    {viewBox: `0 0 ${geometry.width} ${height}`, role: 'img'},
    first === 0 &&
      svg(
        'marker',
        {
          id: 'arrowhead',
          viewBox: '0 0 8 8',
          refX: 6,
          refY: 4,
          orient: 'auto',
          markerUnits: 'userSpaceOnUse',
          markerWidth: 9,
          markerHeight: 9,
        },
        svg('path', {d: 'M0 0L8 4L0 8z', fill: 'var(--ink)'}),
      ),
    upTo(hosts)
      .filter(host => host % 2 === 0)
      .map(host =>
        svg('rect', {
          y: geometry.y(host * story.ranks_per_host - 0.5),
          width: geometry.width,
          height: story.ranks_per_host * geometry.rowHeight,
          fill: 'var(--wash)',
        }),
      ),
    upTo(story.ranks).map(rank => svg('text', {x: 4, y: geometry.y(rank) + 4}, `rank ${rank}`)),
    steps.map((step, column) => holdings(step.held, geometry, geometry.x(column))),
    steps.slice(1).map(({messages}, column) =>
      svg(
        'g',
        {class: 'step'},
        stepTitle(first + column + 1, messages, geometry, column),
        messages.map(message => messageArrow(message, geometry, column, largest)),
      ),
    ),
  );
}

function meaningOfTiles(story) {
  if (story.collective === 'barrier')
    return 'Each box shows the ranks that this one has heard from.';
  if (story.reduces)
    return 'Each box is the vector as a rank holds it: the stronger a part\'s colour, the more ranks are summed in it.';
  if (story.tile_rows > 1)
    return 'Each box shows the blocks that a rank has seen: a row for each sender, a colour for each of its blocks.';
  return 'Each box shows the parts of the data that a rank holds.';
}

function stepsPage(story) {
  const steps = story.steps.length - 1;
  const messages = story.steps.flatMap(step => step.messages);
  const largest = most(messages, message => message.bytes);
  const name = [story.algorithm, story.parameters].filter(Boolean).join(',');
  const size = story.collective === 'barrier' ? '' : ` of ${showBytes(story.bytes)}`;
  const tile = (figure, title) => html('div', {}, strong(figure), faint(title));
  return {
    kind: 'algorithm',
    name: `${story.collective}=${name}`,
    headline: `${story.collective} by ${name}`,
    subject: story.idea,
    sections: [
      section(
        'totals',
        `One call${size} on ${showCount(story.ranks, 'rank')}`,
        caption(story.reference),
        html(
          'div',
          {class: 'tiles'},
          tile(showCount(steps), 'steps'),
          tile(showCount(messages.length), 'messages'),
          tile(showBytes(sum(messages, message => message.bytes)), 'sent in all'),
        ),
        story.cost && costView(story.cost),
      ),
      section(
        'steps',
        'Step by step',
        caption(
          meaningOfTiles(story),
          ' In one step, every send that has met its receive travels.',
        ),
        fitted(width => {
          const geometry = stepsGeometry(story, width);
          return upTo(Math.max(1, Math.ceil(steps / geometry.stepsInRow))).map(row =>
            stepsRow(story, geometry, row * geometry.stepsInRow, largest),
          );
        }),
      ),
    ],
  };
}
