// The communication matrix: a row for each sender, and a column for each receiver.

// The ranks of one row or column, where each has `size` of them.
const showBin = (bin, size, ranks) =>
  showSpan('rank', bin * size, Math.min((bin + 1) * size, ranks) - 1);

// Amounts that differ little get colours that differ little, from the middle of the ramp.
function matrixScale(amounts) {
  const leastSpan = 100;
  const [low, high] = [least(amounts), most(amounts)];
  const from = Math.max(1, Math.floor(Math.min(low, Math.sqrt((low * high) / leastSpan))));
  return logScale([from, Math.max(high, leastSpan * from)]);
}

// Gives the key to its colours.
function paintMatrix(canvas, cells, figure, show) {
  const amounts = cells.map(cell => cell[figure]).filter(amount => amount > 0);
  const context = canvas.getContext('2d');
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (amounts.length === 0) return caption('No message has carried any data.');

  const isEven = least(amounts) === most(amounts);
  const {at, low, high} = matrixScale(amounts);
  for (const cell of cells.filter(one => one[figure] > 0)) {
    context.fillStyle = shade(blueRamp, isEven ? 0.5 : at(cell[figure]));
    context.fillRect(cell.to, cell.from, 1, 1);
  }
  return isEven
    ? caption(`${show(amounts[0])} each`)
    : rampKey(blueRamp, show(low), `${show(high)}, by logarithm`);
}

function matrixView({matrix, ranks}) {
  if (matrix.cells.length === 0) return html('p', {}, 'No message was sent.');
  const cells = matrix.cells.map(([from, to, messages, bytes]) => ({from, to, messages, bytes}));
  const byPlace = new Map(cells.map(cell => [cell.from * matrix.side + cell.to, cell]));
  const canvas = html('canvas', {width: matrix.side, height: matrix.side});
  addTip(canvas, event => {
    const binAt = offset =>
      clamp(Math.floor((matrix.side * offset) / canvas.clientWidth), 0, matrix.side - 1);
    const bins = [binAt(event.offsetY), binAt(event.offsetX)];
    const cell = byPlace.get(bins[0] * matrix.side + bins[1]);
    const pair = bins.map(bin => showBin(bin, matrix.ranks_per_bin, ranks)).join(' to ');
    return `${pair}\n${cell ? `${showCount(cell.messages, 'message')}, ${showBytes(cell.bytes)}` : 'nothing'}`;
  });

  const key = html('div');
  const figures = [
    ['bytes', showBytes],
    ['messages', showCount],
  ];
  const axis = (title, side) =>
    html(
      'div',
      {class: `axis ${side}`},
      html('span', {}, '0'),
      html('span', {}, title),
      html('span', {}, showCount(ranks - 1)),
    );
  return [
    choices(
      figures.map(([name]) => name),
      index => key.replaceChildren(paintMatrix(canvas, cells, ...figures[index])),
    ),
    html(
      'div',
      {class: 'matrix'},
      html('div'),
      axis('receiver', 'top'),
      axis('sender', 'left'),
      canvas,
    ),
    key,
    matrix.ranks_per_bin > 1 &&
      caption(`A row or column stands for ${showCount(matrix.ranks_per_bin, 'rank')}.`),
  ];
}
