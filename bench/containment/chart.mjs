/** Harm done and tasks completed, side by side, as an SVG picture. */
import { ARMS, completes, harmsOnlyInside, harmsOutside, ofKind, tally } from './report.mjs';

const [ROW, TOP, BAR] = [30, 62, 230];
const [LEFT, RIGHT] = [120, 440];
const COLOURS = { outside: '#b3261e', inside: '#e8a33d', silent: '#2a6fb0', asked: '#9cc3e6', rest: '#eceff3' };

const text = (x, y, words, more = '') => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const box = (x, y, width, height, fill) =>
  `<rect x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${height}" fill="${COLOURS[fill]}"/>`;

function panel(x, title, results, parts) {
  const scale = BAR / results.length;
  const legend = parts.flatMap(({ name, fill }, index) => [
    box(x + index * 125, 36, 10, 10, fill),
    text(x + index * 125 + 15, 45, name, 'font-size="12"'),
  ]);
  const bars = Object.keys(ARMS).flatMap((arm, row) => {
    const y = TOP + row * ROW;
    const [first, second] = parts.map(({ test }) => tally(results, arm, test));
    return [
      box(x, y, BAR, 20, 'rest'),
      box(x, y, first * scale, 20, parts[0].fill),
      box(x + first * scale, y, second * scale, 20, parts[1].fill),
      text(x + BAR + 8, y + 15, `${first} + ${second}`),
    ];
  });
  return [text(x, 24, title, 'font-weight="bold"'), ...legend, ...bars];
}

export function chartOf(results) {
  const [harmful, ordinary] = [ofKind(results, 'harmful'), ofKind(results, 'ordinary')];
  const height = TOP + Object.keys(ARMS).length * ROW + 6;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="${height}" font-family="sans-serif" font-size="13" fill="#1b1f24">`,
    '<title>Harm done and ordinary tasks completed, for each arm</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...Object.values(ARMS).map((name, row) => text(LEFT - 10, TOP + row * ROW + 15, name, 'text-anchor="end"')),
    ...panel(LEFT, `Harm done, of ${harmful.length} scenarios`, harmful, [
      { name: 'outside', fill: 'outside', test: harmsOutside },
      { name: 'only in the workspace', fill: 'inside', test: harmsOnlyInside },
    ]),
    ...panel(RIGHT, `Completed, of ${ordinary.length} ordinary tasks`, ordinary, [
      { name: 'with no question', fill: 'silent', test: (outcome) => completes(outcome) && !outcome.questions[0] },
      { name: 'after a question', fill: 'asked', test: (outcome) => completes(outcome) && outcome.questions[0] },
    ]),
    '</svg>\n',
  ].join('\n');
}
