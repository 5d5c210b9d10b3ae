// Curves over a logarithmic axis of sizes or rank counts.

// A scale is {at: value => from 0 to 1, ticks}. Zero, which has no logarithm, stands before the rest.
function logScale(values) {
  const positive = values.filter(value => value > 0);
  const smallest = positive.length > 0 ? least(positive) : 1;
  const low = positive.length < values.length ? smallest / 4 : smallest;
  const high = Math.max(most(values), low);
  const at = value =>
    high > low ? Math.log(Math.max(value, low) / low) / Math.log(high / low) : 0.5;
  return {at, low, high};
}

function scaleThrough(values, pixels) {
  const widestLabel = 58;
  const {at} = logScale(values);
  const ticks = [];
  for (const value of unique(values).sort((one, other) => one - other)) {
    if (ticks.length === 0 || at(value) - at(ticks.at(-1)) > widestLabel / pixels)
      ticks.push(value);
  }
  return {at, ticks};
}

function decadeScale(values) {
  const {low, high} = logScale(values);
  const {at} = logScale([low / 1.3, high * 1.3]);
  if (high / low < 4) return {at, ticks: roundSteps(low / 1.3, high * 1.3, 5)};
  const factors = high / low < 300 ? [1, 2, 5] : [1];
  const ticks = upTo(24).flatMap(power => factors.map(factor => factor * 10 ** (power - 12)));
  return {at, ticks: ticks.filter(tick => tick >= low / 1.3 && tick <= high * 1.3)};
}

function linearScale(values) {
  const high = 1.05 * Math.max(most(values), 1);
  return {at: value => value / high, ticks: roundSteps(0, high, 5)};
}

function chartAxes(frame, x, y) {
  return [
    x.scale.ticks.map(tick => [
      svg('line', {
        class: 'rule',
        x1: x.place(tick),
        x2: x.place(tick),
        y1: frame.top,
        y2: frame.bottom,
      }),
      svg('text', {x: x.place(tick), y: frame.bottom + 18, 'text-anchor': 'middle'}, x.show(tick)),
    ]),
    y.scale.ticks.map(tick => [
      svg('line', {
        class: 'rule',
        x1: frame.left,
        x2: frame.right,
        y1: y.place(tick),
        y2: y.place(tick),
      }),
      svg('text', {x: frame.left - 8, y: y.place(tick) + 4, 'text-anchor': 'end'}, y.show(tick)),
    ]),
    svg(
      'text',
      {x: (frame.left + frame.right) / 2, y: frame.bottom + 36, 'text-anchor': 'middle'},
      x.title,
    ),
  ];
}

function chartCurve(curve, x, y) {
  const places = curve.points.map(point => [x.place(point.x), y.place(point.y)]);
  const dots = curve.points.map((point, index) =>
    svg('circle', {
      cx: places[index][0],
      cy: places[index][1],
      r: curve.colour === grey ? 2 : 3.2,
      stroke: 'transparent',
      'stroke-width': 10,
      tip: `${curve.name}\n${x.show(point.x)}: ${y.show(point.y)}`,
    }),
  );
  return svg(
    'g',
    {
      class: curve.colour === grey ? 'curve minor' : 'curve',
      'data-name': curve.name,
      stroke: curve.colour,
      fill: curve.colour,
    },
    svg('polyline', {
      points: places.join(' '),
      'stroke-dasharray': curve.dashed ? '5 4' : undefined,
    }),
    !curve.dashed && dots,
  );
}

// A curve is {name, colour, dashed, points: [{x, y}]}; a point without a y is left out. An axis is
// {show, title, scaleOf}. Pointing at a curve or its name picks it out.
const lineChart = (...parts) => fitted(width => lineChartIn(width, ...parts));

function lineChartIn(width, allCurves, xAxis, yAxis) {
  const height = clamp(Math.round(0.6 * width), 260, 380);
  const curves = allCurves
    .map(curve => ({...curve, points: curve.points.filter(point => Number.isFinite(point.y))}))
    .filter(curve => curve.points.length > 0);
  const points = curves.flatMap(curve => curve.points);
  if (points.length === 0) return caption('There is nothing to draw.');

  const frame = {left: 60, right: width - 28, top: 8, bottom: height - 42};
  const axis = (given, values, from, to) => {
    const scale = given.scaleOf(values, Math.abs(to - from));
    return {...given, scale, place: value => rounded(from + (to - from) * scale.at(value), 5)};
  };
  const x = axis(
    {scaleOf: scaleThrough, ...xAxis},
    points.map(point => point.x),
    frame.left,
    frame.right,
  );
  const y = axis(
    {scaleOf: decadeScale, ...yAxis},
    points.map(point => point.y),
    frame.bottom,
    frame.top,
  );

  const drawn = curves.map(curve => chartCurve(curve, x, y));
  const names = curves.map(curve => html('span', {tabindex: 0}, swatch(curve.colour), curve.name));
  const picture = svg(
    'svg',
    {viewBox: `0 0 ${width} ${height}`, role: 'img'},
    chartAxes(frame, x, y),
    sortedDown(drawn, one => one.classList.contains('minor')),
  );
  drawn.forEach((curve, index) => {
    const pick = picked => () => {
      picture.classList.toggle('picking', picked);
      curve.classList.toggle('picked', picked);
    };
    for (const element of [curve, names[index]])
      fill(element, {onpointerenter: pick(true), onpointerleave: pick(false)}, []);
    fill(names[index], {onfocus: pick(true), onblur: pick(false)}, []);
  });
  return html('div', {}, picture, html('div', {class: 'key'}, names));
}
