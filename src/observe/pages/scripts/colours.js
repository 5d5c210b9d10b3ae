// Colours for kinds of things, and for amounts.

const darkTheme = matchMedia('(prefers-color-scheme: dark)');
const inTheme = ({light, dark}) => (darkTheme.matches ? dark : light);

const palette = [
  {light: '#2563c9', dark: '#6ea4f4'},
  {light: '#d9640d', dark: '#f59b52'},
  {light: '#15875a', dark: '#4fc794'},
  {light: '#a23fb5', dark: '#d58be3'},
  {light: '#c9304a', dark: '#f5808f'},
  {light: '#0d8799', dark: '#52c5d6'},
  {light: '#8a6d1a', dark: '#d1b45a'},
  {light: '#5b52d6', dark: '#a49ef5'},
  {light: '#c23d8a', dark: '#ef8cc3'},
  {light: '#56751d', dark: '#a3c462'},
];
const grey = 'var(--grey)';

const nthColour = index => inTheme(palette[index % palette.length]);

// Gives a function from a name to its colour; a name that is not listed is grey.
function coloursOf(names) {
  const colours = new Map(unique(names).map((name, index) => [name, nthColour(index)]));
  return name => colours.get(name) ?? grey;
}

// The larger the amount, the more it stands out from the page, so that these also work in grey.
const heatRamp = {
  light: [[208, 216, 227], [250, 214, 130], [242, 142, 58], [208, 52, 52], [106, 16, 60]],
  dark: [[70, 81, 97], [140, 68, 96], [214, 72, 62], [246, 152, 64], [255, 230, 150]],
};
const blueRamp = {
  light: [[226, 236, 250], [128, 176, 230], [37, 99, 201], [18, 34, 92]],
  dark: [[38, 54, 82], [44, 98, 186], [118, 168, 234], [226, 236, 250]],
};
const lagRamp = {
  light: [[196, 234, 210], [246, 246, 226], [252, 222, 188], [243, 178, 166]],
  dark: [[28, 88, 60], [54, 60, 50], [98, 68, 36], [122, 48, 44]],
};

// `share` goes from 0 to 1.
function shade(ramps, share) {
  const ramp = inTheme(ramps);
  const place = clamp(share, 0, 1) * (ramp.length - 1);
  const below = Math.min(Math.floor(place), ramp.length - 2);
  const mix = (low, part) => Math.round(low + (ramp[below + 1][part] - low) * (place - below));
  return `rgb(${ramp[below].map(mix)})`;
}

function rampKey(ramp, low, high) {
  const background = `linear-gradient(to right, ${inTheme(ramp).map(colour => `rgb(${colour})`)})`;
  return html(
    'div',
    {class: 'key faint'},
    html('span', {}, low, html('span', {class: 'ramp', style: {background}}), high),
  );
}
