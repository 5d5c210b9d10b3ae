// Where the network's nodes and lines go. A layout is {height, place: node => [x, y],
// line: (from, to) => path}. A grid also has its `spacing`, and a ring is `round`.

function tierLayout(nodes, width) {
  const rows = most(nodes, node => node.row);
  const pitch = Math.min(130, width / 4, 420 / Math.max(rows, 1));
  const place = node => [10 + (width - 20) * node.column, 50 + (rows - node.row) * pitch];
  const line = (from, to) => {
    const [[x, y], end] = [place(from), place(to)];
    return from.row === to.row
      ? `M${x},${y}Q${(x + end[0]) / 2},${y - 80} ${end}`
      : `M${x},${y}L${end}`;
  };
  return {height: 80 + rows * pitch, place, line};
}

// For a row whose nodes are joined among themselves, as a dragonfly's switches are.
function ringLayout(nodes, width) {
  const radius = Math.min(250, width / 2 - 14);
  const centre = [width / 2, radius + 14];
  const rows = Math.max(
    most(nodes, node => node.row),
    1,
  );
  const polar = (distance, turn) => [
    centre[0] + distance * Math.sin(2 * Math.PI * turn),
    centre[1] - distance * Math.cos(2 * Math.PI * turn),
  ];
  const place = node => polar(radius * (1 - Math.min(0.16, 0.7 / rows) * node.row), node.column);
  const line = (from, to) => {
    const [start, end] = [place(from), place(to)];
    const inward = centre.map(
      (middle, axis) => 0.45 * middle + (0.55 * (start[axis] + end[axis])) / 2,
    );
    return from.row === to.row ? `M${start}Q${inward} ${end}` : `M${start}L${end}`;
  };
  return {height: 2 * centre[1], place, line, round: true};
}

// A link that goes round the torus is a stub at each of its ends.
function torusLayout(nodes, width) {
  const [panels, rows, columns] = ['panel', 'row', 'column'].map(
    axis => most(nodes, node => node[axis]) + 1,
  );
  const across = Math.min(panels, width < 600 ? 2 : 4);
  const pitch = Math.min(56, width / across / (columns + 1), 560 / rows);
  const left = (width - across * (columns + 1) * pitch) / 2;
  const place = node => [
    left + ((node.panel % across) * (columns + 1) + node.column + 1) * pitch,
    (Math.floor(node.panel / across) * (rows + 1) + node.row + 0.6) * pitch,
  ];
  const line = (from, to) => {
    const steps = [to.column - from.column, to.row - from.row];
    if (most(steps) <= 1) return `M${place(from)}L${place(to)}`;
    const stub = way => steps.map(step => (way * Math.sign(step) * pitch) / 2);
    return `M${place(from)}l${stub(-1)}M${place(to)}l${stub(1)}`;
  };
  return {
    height: Math.ceil(panels / across) * (rows + 1) * pitch - 0.6 * pitch,
    place,
    line,
    spacing: pitch,
  };
}

function networkLayout({torus, nodes, edges}, width) {
  if (torus) return torusLayout(nodes, width);
  const level = edges.filter(
    ({ends, links}) => links > 0 && nodes[ends[0]].row === nodes[ends[1]].row,
  );
  return level.length > 5 ? ringLayout(nodes, width) : tierLayout(nodes, width);
}
