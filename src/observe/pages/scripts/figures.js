// Numbers as people read them, and sums over lists.

const sum = (list, figure = one => one) => list.reduce((total, one) => total + figure(one), 0);
const most = (list, figure = one => one) =>
  list.reduce((found, one) => Math.max(found, figure(one)), -Infinity);
const least = (list, figure = one => one) => -most(list, one => -figure(one));
const sortedDown = (list, figure) => [...list].sort((one, other) => figure(other) - figure(one));
const unique = list => [...new Set(list)];
const upTo = count => Array.from({length: count}, (_, index) => index);
const shareOf = (part, whole) => (whole > 0 ? part / whole : 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const rounded = (value, digits) => Number(value.toPrecision(digits));

function withUnit(value, step, units, digits) {
  let unit = 0;
  for (; rounded(value, digits) >= step && unit + 1 < units.length; ++unit) value /= step;
  return `${rounded(value, digits)} ${units[unit]}`;
}

function showTime(seconds, digits = 3) {
  if (seconds === 0) return '0 s';
  if (seconds >= 1000) return `${showCount(Math.round(seconds))} s`;
  return withUnit(seconds * 1e9, 1000, ['ns', 'µs', 'ms', 's'], digits);
}

const showBytes = bytes => withUnit(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'], 4);
const showRate = bytes => withUnit(bytes, 1000, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s'], 3);
const showEnergy = joules => withUnit(joules * 1e6, 1000, ['µJ', 'mJ', 'J', 'kJ', 'MJ', 'GJ'], 3);
const showFactor = factor => `${rounded(factor, 3)}×`;

function showShare(share) {
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${share < 0.1 ? Number((100 * share).toFixed(1)) : Math.round(100 * share)}%`;
}

function showCount(count, noun) {
  const number = count.toLocaleString('en');
  return noun ? `${number} ${noun}${count === 1 ? '' : 's'}` : number;
}

// "rank 3", or "ranks 4–7".
function showSpan(noun, first, last) {
  if (first === last) return `${noun} ${showCount(first)}`;
  return `${noun}s ${showCount(first)}–${showCount(last)}`;
}

// Neighbours with the same key, as {key, first, last}.
function runsOf(keys) {
  const runs = [];
  keys.forEach((key, index) => {
    if (runs.length > 0 && runs.at(-1).key === key) runs.at(-1).last = index;
    else runs.push({key, first: index, last: index});
  });
  return runs;
}

// About `count` round numbers from `low` to `high`.
function roundSteps(low, high, count) {
  const rough = (high - low) / count;
  if (!(rough > 0)) return [low];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const first = Math.ceil(low / step);
  return upTo(Math.floor(high / step) - first + 1).map(index => (first + index) * step);
}
