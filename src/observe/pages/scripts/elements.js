// Building the document. A string always becomes a text node, so no name is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'tip') addTip(element, () => value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

// Children may be nested in lists. Those that are null, false or empty are left out.
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const code = text => html('code', {}, text);
const strong = text => html('strong', {}, text);
const faint = text => html('span', {class: 'faint'}, text);
const caption = (...parts) => html('p', {class: 'caption'}, parts);
const swatch = colour => html('span', {class: 'swatch', style: {background: colour}});

// `textAt` takes a pointer event, and gives nothing where there is nothing to say.
function addTip(element, textAt) {
  const tip = document.getElementById('tip');
  element.addEventListener('pointerleave', () => {
    tip.hidden = true;
  });
  element.addEventListener('pointermove', event => {
    const gap = 14;
    tip.textContent = textAt(event) ?? '';
    tip.hidden = !tip.textContent;
    const within = (wanted, size, room) => `${Math.max(0, Math.min(wanted, room - size - gap))}px`;
    tip.style.left = within(event.clientX + gap, tip.offsetWidth, innerWidth);
    tip.style.top = within(event.clientY + gap, tip.offsetHeight, innerHeight);
  });
}

// A picture that is drawn for the width that it gets, so that its text keeps its size.
const fitted = draw => Object.assign(html('div', {class: 'fitted'}), {draw});

function fitPictures() {
  for (const frame of document.querySelectorAll('.fitted')) {
    const width = Math.max(frame.clientWidth, 240);
    if (width === frame.drawnWidth) continue;
    frame.drawnWidth = width;
    frame.replaceChildren();
    fill(frame, {}, [frame.draw(width)]);
  }
}

const command = text => html('pre', {class: 'command'}, text);

function section(id, title, ...children) {
  return html('section', {id}, html('h2', {}, title), children);
}

// A column is {title, cell: (row, index) => content, number}; numbers stand to the right.
function table(columns, rows) {
  const alignment = column => ({class: column.number ? 'number' : undefined});
  const head = columns.map(column => html('th', alignment(column), column.title));
  const body = rows.map((row, index) =>
    html(
      'tr',
      {},
      columns.map(column => html('td', alignment(column), column.cell(row, index))),
    ),
  );
  return html(
    'div',
    {class: 'scrolls'},
    html('table', {}, html('thead', {}, html('tr', {}, head)), html('tbody', {}, body)),
  );
}

// The first rows, and the others on demand.
function shortTable(columns, rows, shown) {
  if (rows.length <= shown + 2) return table(columns, rows);
  const whole = table(columns, rows);
  const others = [...whole.querySelectorAll('tbody tr')].slice(shown);
  const show = visible =>
    others.forEach(row => {
      row.hidden = !visible;
    });
  show(false);
  const toggle = html(
    'details',
    {ontoggle: () => show(toggle.open)},
    html('summary', {}, `${showCount(others.length)} more`),
  );
  return [whole, toggle];
}

// A part is {share, colour}, where the shares add up to at most 1.
function bar(parts, size = '') {
  return html(
    'div',
    {class: `bar ${size}`},
    parts.map(({share, colour}) =>
      html('div', {style: {width: `${100 * share}%`, background: colour}}),
    ),
  );
}

// A band is {weight, colour, title, detail}.
function bands(list) {
  return html(
    'div',
    {class: 'bands'},
    list.map(({weight, colour, title, detail}) =>
      html(
        'div',
        {style: {flexGrow: weight, background: colour}, tip: `${title}\n${detail}`},
        strong(title),
        html('span', {}, detail),
      ),
    ),
  );
}

// Buttons of which one is pressed. `choose` gets the index, and is called for the first at once.
function choices(titles, choose) {
  const press = chosen => {
    buttons.forEach((button, index) => button.setAttribute('aria-pressed', index === chosen));
    choose(chosen);
    fitPictures();
  };
  const buttons = titles.map((title, index) =>
    html('button', {onclick: () => press(index)}, title),
  );
  press(0);
  return html('div', {class: 'controls'}, buttons);
}

function commandSection(origin) {
  return section(
    'command',
    'Command',
    caption('To make this page again', origin.folder && [', in ', code(origin.folder)], ':'),
    command(origin.command),
  );
}

function drawPage(painter) {
  const [data, more, origin] = JSON.parse(document.getElementById('data').textContent);
  const page = painter(data, more);
  const sections = [...page.sections.filter(Boolean), commandSection(origin)];
  const links = sections.map(one => html('a', {href: `#${one.id}`}, one.firstChild.textContent));
  document.title = `${page.name} · Tutti`;
  document.querySelector('main').replaceChildren(
    html(
      'header',
      {},
      html('p', {class: 'kind'}, `Tutti · ${page.kind}`),
      html('h1', {}, page.headline),
      html('p', {}, page.subject),
      links.length > 3 && html('nav', {}, links),
    ),
    ...sections,
  );
  fitPictures();
}

// A painter takes the page's data, and gives {kind, name, headline, subject, sections}.
function start(painter) {
  addEventListener('error', event =>
    document.querySelector('main').prepend(
      html(
        'section',
        {id: 'script-error', class: 'alarm'},
        html('h2', {}, 'This page could not be drawn in full'),
        event.message,
      ),
    ),
  );
  addEventListener('resize', fitPictures);
  darkTheme.addEventListener('change', () => drawPage(painter));
  drawPage(painter);
}
