"""Draws predicted against measured times as SVG."""

import html
import math
from collections.abc import Sequence

from samples import Sample

SIDE = 420  # of the plot
LEFT, TOP, BELOW, LEGEND = 70, 16, 48, 170
COLOURS = ["#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#17becf",
           "#bcbd22", "#7f7f7f", "#000000", "#393b79"]


def name_of_decade(exponent: int) -> str:
    thousands = max(-3, min(0, exponent // 3))
    return f"{10.0 ** (exponent - 3 * thousands):g} {['s', 'ms', 'µs', 'ns'][-thousands]}"


def label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(text)}</text>'


def dots(points: Sequence[tuple[int, int]], colour: str, width: int) -> str:
    """Lines without length keep the file small."""
    steps = "".join(f"M{x} {y}h0" for x, y in dict.fromkeys(points))
    return (f'<path d="{steps}" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" '
            'stroke-opacity=".75"/>')


def draw(all_samples: Sequence[Sample]) -> str:
    samples = [sample for sample in all_samples if sample.predicted < math.inf]
    logs = [math.log10(time) for sample in samples for time in (sample.measured, sample.predicted)]
    low, high = math.floor(min(logs, default=0)), math.floor(max(logs, default=0)) + 1
    right, bottom = LEFT + SIDE, TOP + SIDE

    def along(seconds: float) -> int:
        return round(SIDE * (math.log10(seconds) - low) / (high - low))

    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    for exponent in range(low, high + 1):
        step, name = along(10.0 ** exponent), name_of_decade(exponent)
        parts += [f'<path d="M{LEFT + step} {TOP}v{SIDE}M{LEFT} {bottom - step}h{SIDE}" '
                  'stroke="#e4e4e4"/>',
                  label(LEFT + step, bottom + 16, name),
                  label(LEFT - 6, bottom - step + 4, name, "end")]
    twice = along(2 * 10.0 ** low)
    parts += [f'<path d="M{LEFT} {bottom}L{right} {TOP}" stroke="#444"/>',
              f'<path d="M{LEFT + twice} {bottom}L{right} {TOP + twice}M{LEFT} {bottom - twice}'
              f'L{right - twice} {TOP}" stroke="#888" stroke-dasharray="4"/>',
              label(LEFT + SIDE / 2, bottom + 38, "measured"),
              f'<g transform="rotate(-90)">{label(-TOP - SIDE / 2, 16, "predicted")}</g>']

    machines = list(dict.fromkeys(sample.machine for sample in samples))
    for index, machine in enumerate(machines):
        colour, y = COLOURS[index % len(COLOURS)], TOP + 8 + 18 * index
        parts += [dots([(LEFT + along(sample.measured), bottom - along(sample.predicted))
                        for sample in samples if sample.machine == machine], colour, 4),
                  dots([(right + 20, y)], colour, 9), label(right + 32, y + 4, machine, "start")]
    below_legend = TOP + 24 + 18 * len(machines)
    parts.append(label(right + 16, below_legend, "dashed: off by 2 times", "start"))
    width, height = right + LEGEND, max(bottom + BELOW, below_legend + TOP)
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">',
                      "<title>Predicted against measured times</title>", *parts, "</svg>\n"])
