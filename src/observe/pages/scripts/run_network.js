// The network, coloured by load, and its busiest links.

// The colours go at least up to this load, so that the busiest link of an idle network stays cool.
const leastFullLoad = 0.5;
const fullLoad = links => Math.max(links[0].load, leastFullLoad);

function showBundle({links, busiest, load}) {
  if (links === 0) return '';
  return `${busiest}: ${showShare(load)}${links > 1 ? `, the busiest of ${showCount(links)} links` : ''}`;
}

function networkNode(node, layout, size, heat) {
  const [x, y] = layout.place(node);
  const names =
    node.count > 1 ? `${node.first} to ${node.last} (${showCount(node.count)})` : node.first;
  const loaded = node.within.links > 0;
  const width = node.kind === 'host' ? size : 1.6 * size;
  return svg('rect', {
    class: node.kind,
    x: x - width / 2,
    y: y - size / 2,
    width,
    height: size,
    rx: node.kind === 'switch' ? 2 : size / 2,
    stroke: 'var(--faint)',
    'stroke-width': 0.8,
    fill: loaded ? shade(heatRamp, heat(node.within)) : 'var(--paper)',
    tip: `${names}\n${showBundle(node.within)}`,
  });
}

// A switch has its number in its box. Other names need more room.
function networkLabel(node, layout, room) {
  const [x, y] = layout.place(node);
  const label = (text, below, size) =>
    svg(
      'text',
      {x, y: y + below, 'text-anchor': 'middle', 'pointer-events': 'none', style: {fontSize: size}},
      text,
    );
  if (node.count > 1 || layout.spacing) return null;
  if (node.kind === 'switch') return room >= 27 && label(node.first.split(' ')[1], 3.5, '10px');
  const fits = 7 * node.first.length < room;
  return fits && !layout.round && label(node.first, node.kind === 'host' ? 22 : -13, '12px');
}

function networkPicture(network, full, width) {
  const {nodes, edges} = network;
  const layout = networkLayout(network, width);
  const heat = bundle => bundle.load / full;
  const weight = network.torus ? 1.3 : edges.length > 600 ? 0.5 : 1;
  const lines = sortedDown(edges, edge => -edge.load).map(edge =>
    svg('path', {
      class: 'cable',
      d: layout.line(...edge.ends.map(end => nodes[end])),
      fill: 'none',
      stroke: edge.links > 0 ? shade(heatRamp, heat(edge)) : grey,
      'stroke-width': weight * (1.2 + 2 * heat(edge)),
      tip: showBundle(edge),
    }),
  );
  const inRow = upTo(most(nodes, node => node.row) + 1).map(
    row => nodes.filter(node => node.row === row).length,
  );
  const sizeOf = node =>
    clamp(layout.spacing ? layout.spacing / 3 : (0.55 * width) / inRow[node.row], 3, 15);
  return [
    svg(
      'svg',
      {viewBox: `0 0 ${width} ${layout.height}`, role: 'img'},
      lines,
      nodes.map(node => [
        networkNode(node, layout, sizeOf(node), heat),
        networkLabel(node, layout, width / inRow[node.row]),
      ]),
    ),
    rampKey(heatRamp, 'idle', `${showShare(full)} of its bandwidth, over the whole run`),
  ];
}

function networkCaption({torus, nodes}) {
  const has = kind => nodes.some(node => node.kind === kind);
  return caption(
    'Circles are hosts',
    has('switch') && ', boxes are switches',
    has('link') && ', ovals are links that routes list',
    '. A line has the colour of its busiest link.',
    torus &&
      nodes.at(-1).panel > 0 &&
      " A grid is a plane of the torus, and a host's colour is that of its links to the next planes.",
    nodes.some(node => node.count > 1) &&
      ` Up to ${showCount(most(nodes, node => node.count))} neighbours are drawn as one.`,
  );
}

function networkSection(network, links) {
  if (links.length === 0) return null;
  return section(
    'network',
    'Network',
    network.edges.length > 0 && [
      networkCaption(network),
      fitted(width => networkPicture(network, fullLoad(links), width)),
    ],
    html('h3', {}, `The busiest of the ${showCount(network.loaded_links, 'link')} in use`),
    shortTable(
      [
        {title: 'link', cell: link => code(link.name)},
        {title: 'joins', cell: (_, index) => network.ends_of_busiest[index].join(' → ')},
        {
          title: 'bandwidth',
          number: true,
          cell: link => (link.bandwidth ? showRate(link.bandwidth) : 'unlimited'),
        },
        {title: 'carried', number: true, cell: link => showBytes(link.bytes)},
        {title: 'load', number: true, cell: link => strong(showShare(link.load))},
        {
          title: '',
          cell: link =>
            bar(
              [
                {
                  share: Math.min(link.load, 1),
                  colour: shade(heatRamp, link.load / fullLoad(links)),
                },
              ],
              'wide',
            ),
        },
      ],
      links,
      5,
    ),
  );
}
