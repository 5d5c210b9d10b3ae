// The timeline's canvas, its axes and its controls. What lies on it is in run_timeline_layers.js.

// The part of an axis that is in view, and where it lies on the canvas.
class Extent {
  constructor(whole, narrowest) {
    Object.assign(this, {whole, narrowest: Math.min(narrowest, whole), from: 0, length: whole});
  }

  get to() {
    return this.from + this.length;
  }
  pixelOf(value) {
    return this.firstPixel + ((value - this.from) / this.length) * this.pixels;
  }
  valueAt(pixel) {
    return this.from + ((pixel - this.firstPixel) / this.pixels) * this.length;
  }

  pan(pixels) {
    this.from = clamp(
      this.from - (pixels / this.pixels) * this.length,
      0,
      this.whole - this.length,
    );
  }

  // Moves just so far that this much is in view.
  reveal(from, to) {
    this.from = clamp(clamp(this.from, to - this.length, from), 0, this.whole - this.length);
  }

  // What lies at the pixel stays there.
  zoom(factor, pixel = this.firstPixel + this.pixels / 2) {
    const fixed = this.valueAt(pixel);
    this.length = clamp(this.length / factor, this.narrowest, this.whole);
    this.pan(pixel - this.pixelOf(fixed));
  }
}

const timelineKeys =
  'By keyboard: arrows move the cursor, and with Shift the view; + and − zoom in time,' +
  ' ] and [ in ranks; 0 shows all.';

class TimelineView {
  constructor(profile) {
    this.layers = timelineLayers(profile);
    this.time = new Extent(profile.predicted, this.layers[0].finestTime);
    this.ranks = new Extent(profile.ranks, this.layers[0].fewestRanks);
    Object.assign(this.ranks, {firstPixel: 24, pixels: clamp(26 * profile.ranks, 52, 448)});
    this.canvas = html('canvas', {
      class: 'timeline',
      tabindex: 0,
      role: 'application',
      'aria-label': `Timeline. ${timelineKeys}`,
    });
    this.readout = html('p', {class: 'caption readout', 'aria-live': 'polite'});
    // Otherwise it would follow the width, and painting would resize what is being observed.
    this.canvas.style.height = `${this.ranks.firstPixel + this.ranks.pixels}px`;
    this.listen();
    this.canvas.addEventListener('keydown', event => this.press(event));
    this.resize(1030);
    new ResizeObserver(() => this.resize(this.canvas.clientWidth)).observe(this.canvas);
  }

  resize(width) {
    Object.assign(this.time, {firstPixel: 62, pixels: Math.max(width - 62, 1)});
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = (this.ranks.firstPixel + this.ranks.pixels) * devicePixelRatio;
    this.paint();
  }

  // However many events come, the canvas is painted once a frame.
  repaint() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.paint());
  }

  zoom(extent, factor, pixel) {
    extent.zoom(factor, pixel);
    this.repaint();
  }

  listen() {
    const {canvas, time, ranks} = this;
    canvas.addEventListener('dblclick', event => this.zoom(time, 3, event.offsetX));
    canvas.addEventListener(
      'wheel',
      event => {
        if (!event.ctrlKey && !event.metaKey && !event.shiftKey) return;
        event.preventDefault();
        const factor = Math.exp(-clamp(event.deltaY || event.deltaX, -40, 40) / 100);
        if (event.shiftKey) this.zoom(ranks, factor, event.offsetY);
        else this.zoom(time, factor, event.offsetX);
      },
      {passive: false},
    );
    canvas.addEventListener('pointerdown', event => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener('pointermove', event => {
      if (event.buttons !== 1) return;
      time.pan(event.movementX);
      ranks.pan(event.movementY);
      this.repaint();
    });
    addTip(canvas, ({offsetX, offsetY}) => {
      if (offsetX < time.firstPixel || offsetY < ranks.firstPixel) return null;
      return this.describe(Math.floor(ranks.valueAt(offsetY)), time.valueAt(offsetX)).join('\n');
    });
  }

  describe(rank, instant) {
    return this.layers.map(layer => layer.describe?.(rank, instant)).filter(Boolean);
  }

  // The cursor is the keyboard's pointer. It stays in view.
  press(event) {
    const {time, ranks} = this;
    const cursor = this.cursor ?? {rank: 0, instant: time.from + time.length / 2};
    const move = (across, down) => {
      const [later, lower] = event.shiftKey
        ? [time.length / 4, Math.ceil(ranks.length / 4)]
        : [time.length / 50, Math.ceil(ranks.length / 64)];
      cursor.instant = clamp(cursor.instant + across * later, 0, time.whole * (1 - 1e-12));
      cursor.rank = clamp(cursor.rank + down * lower, 0, ranks.whole - 1);
      if (!event.shiftKey) return;
      time.pan((-across * time.pixels) / 4);
      ranks.pan((-down * lower * ranks.pixels) / ranks.length);
    };
    const zoomTime = factor => time.zoom(factor, time.pixelOf(cursor.instant));
    const zoomRanks = factor => ranks.zoom(factor, ranks.pixelOf(cursor.rank + 0.5));
    const action = {
      ArrowLeft: () => move(-1, 0),
      ArrowRight: () => move(1, 0),
      ArrowUp: () => move(0, -1),
      ArrowDown: () => move(0, 1),
      '+': () => zoomTime(2),
      '=': () => zoomTime(2),
      '-': () => zoomTime(0.5),
      ']': () => zoomRanks(2),
      '[': () => zoomRanks(0.5),
      0: () => [time, ranks].forEach(extent => extent.zoom(0)),
    }[event.key];
    // Some keyboards need AltGr for brackets. Other modifiers are the browser's.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    if (!action || isShortcut) return;
    event.preventDefault();

    cursor.instant = clamp(cursor.instant, time.from, time.to);
    cursor.rank = clamp(cursor.rank, Math.floor(ranks.from), Math.ceil(ranks.to) - 1);
    action();
    time.reveal(cursor.instant, cursor.instant);
    ranks.reveal(cursor.rank, cursor.rank + 1);
    this.cursor = cursor;
    this.readout.textContent = [`At ${showTime(cursor.instant, 4)}`]
      .concat(this.describe(cursor.rank, cursor.instant))
      .join(' · ')
      .replaceAll('\n', ' · ');
    this.repaint();
  }

  paint() {
    const {canvas, time, ranks} = this;
    const context = canvas.getContext('2d');
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, time.firstPixel + time.pixels, ranks.firstPixel + ranks.pixels);
    this.paintAxes(context);
    for (const layer of this.layers.filter(one => one.shown)) {
      context.save();
      context.beginPath();
      context.rect(time.firstPixel, ranks.firstPixel, time.pixels, ranks.pixels);
      context.clip();
      layer.paint(context, time, ranks);
      context.restore();
    }
    if (this.cursor) this.paintCursor(context);
  }

  paintCursor(context) {
    const [x, y] = [this.time.pixelOf(this.cursor.instant), this.ranks.pixelOf(this.cursor.rank + 0.5)];
    if (x < this.time.firstPixel || y < this.ranks.firstPixel) return;
    Object.assign(context, {fillStyle: 'white', strokeStyle: 'black', lineWidth: 2});
    context.beginPath();
    context.arc(x, y, 5, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }

  paintAxes(context) {
    const {time, ranks} = this;
    const digits = 3 + Math.ceil(Math.log10(time.to / time.length));
    Object.assign(context, {
      font: `12px ${getComputedStyle(document.body).fontFamily}`,
      fillStyle: getComputedStyle(document.body).getPropertyValue('--faint'),
      textAlign: 'left',
      textBaseline: 'middle',
    });
    for (const tick of roundSteps(time.from, time.to, Math.max(time.pixels / 110, 3.5))) {
      const [x, label] = [time.pixelOf(tick), showTime(tick, digits)];
      context.fillRect(x, 4, 1, ranks.firstPixel - 4);
      if (x + context.measureText(label).width + 5 < time.pixelOf(time.to))
        context.fillText(label, x + 5, 11);
    }
    context.textAlign = 'right';
    context.fillText('rank', time.firstPixel - 8, 11);
    const ticks = roundSteps(ranks.from, ranks.to, Math.min(ranks.length, ranks.pixels / 24));
    for (const rank of ticks.filter(tick => tick + 0.5 < ranks.to))
      context.fillText(showCount(rank), time.firstPixel - 8, ranks.pixelOf(rank + 0.5));
  }

  controls() {
    const button = (title, onclick, label) => html('button', {onclick, 'aria-label': label}, title);
    const zooms = (name, extent) => [
      faint(name),
      button('+', () => this.zoom(extent, 2), `zoom in on ${name}`),
      button('−', () => this.zoom(extent, 0.5), `zoom out of ${name}`),
    ];
    const toggle = layer =>
      fill(
        button(layer.title, event => {
          layer.shown = !layer.shown;
          event.target.setAttribute('aria-pressed', layer.shown);
          this.repaint();
        }),
        {'aria-pressed': layer.shown},
        [],
      );
    return html(
      'div',
      {class: 'controls'},
      zooms('time', this.time),
      zooms('ranks', this.ranks),
      button('whole run', () => [this.time, this.ranks].forEach(extent => this.zoom(extent, 0))),
      html('span', {style: {flexGrow: 1}}),
      this.layers.filter(layer => layer.title).map(toggle),
    );
  }
}

function timelineSection(profile) {
  const {spans, cells, path_step} = profile.timeline;
  if (profile.predicted === 0 || (spans.length === 0 && cells.columns === 0)) return null;
  const view = new TimelineView(profile);
  return section(
    'timeline',
    'Timeline',
    caption(
      'Drag to move. Double-click, pinch, or scroll with Ctrl to zoom; with Shift, the ranks. ',
      timelineKeys,
      spans.length === 0 &&
        ` A cell mixes the colours of ${showCount(cells.ranks_per_row, 'rank')}` +
          ` over ${showTime(cells.column_time)}.`,
      path_step > 0 && ` The critical path is drawn on its main rank in each ${showTime(path_step)}.`,
    ),
    view.controls(),
    view.canvas,
    activityKey(),
    view.readout,
  );
}
