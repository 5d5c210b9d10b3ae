// An algorithm's cost formula, with the meaning of its symbols.

const costSymbols = {
  α: 'the time to start a message',
  β: 'the time to send a byte',
  γ: 'the time to reduce a byte',
  δ: 'β + γ: the time to send a byte and reduce it',
  p: 'the number of ranks',
  n: 'the whole vector, in bytes',
  q: '⌈log2 p⌉, for p ranks',
  q_k: '⌈log_k p⌉, for p ranks',
  f: '(p−1)/p, for p ranks',
  k: "the algorithm's radix",
  S: 'the number of segments',
  h: "the tree's depth",
  j: 'the number of chains',
  w: 'the window: the most transfers in flight each way',
  A: 'the most blocks in a message',
  N: 'the number of nodes',
  c: 'the ranks on a node',
  D: "the number of the mesh's dimensions",
  t: "the number of a rank's neighbours",
  m: 'the bytes for one neighbour',
};

// A formula may have words in it. A product has at most two Latin letters in a row.
function symbolsIn(cost) {
  const formula = cost.replace(/[A-Za-z]{3,}|\b(a[nst]?|i[fnst]|o[fnr]|by|to)\b/g, ' ');
  return Object.keys(costSymbols).filter(symbol =>
    new RegExp(symbol === 'q' ? 'q(?!_)' : symbol).test(formula),
  );
}

function costView(cost) {
  return [
    html('h3', {}, 'Cost, without contention'),
    html('div', {}, strong(cost)),
    html(
      'dl',
      {class: 'symbols'},
      symbolsIn(cost).map(symbol => [html('dt', {}, symbol), html('dd', {}, costSymbols[symbol])]),
    ),
  ];
}
