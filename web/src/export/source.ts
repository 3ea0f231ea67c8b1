// Graphs and timelines as TikZ and Graphviz, in black and white so that they suit a paper or an exam.
import type { Graph } from 'serialab';
import { cycleEdges, isTwoWay, itemsOf, ringOrder } from '../figures/GraphFigure';
import { place, type TimelineProps } from '../figures/Timeline';
import { latexMath, latexText } from './latex';

const block = (opening: string, lines: string[], closing: string) =>
  `${[opening, ...lines.map((line) => `  ${line}`), closing].join('\n')}\n`;

const tikz = (styles: string, lines: string[]) =>
  block(`% Needs \\usepackage{tikz}.\n\\begin{tikzpicture}[>=stealth, ${styles}]`, lines, '\\end{tikzpicture}');

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

export function graphTikz(graph: Graph): string {
  const nodes = ringOrder(graph);
  const radius = Math.max(1.4, nodes.length * 0.4).toFixed(1);
  const angleOf = (index: number) => Math.round((nodes.length === 2 ? 180 : 90) - (360 * index) / nodes.length);
  const marked = new Set(cycleEdges(graph));
  return tikz('txn/.style={draw, circle}, in cycle/.style={very thick}', [
    ...nodes.map((txn, index) => `\\node[txn] (${txn}) at (${angleOf(index)}:${radius}) {${latexMath(txn)}};`),
    ...graph.edges.map((edge) => {
      const label = `node[auto, inner sep=1.5pt] {${itemsOf(edge).map(latexMath).join(', ')}}`;
      const path = `(${edge.from}) to${isTwoWay(graph, edge) ? '[bend left=20]' : ''} ${label} (${edge.to})`;
      return `\\draw[->${marked.has(edge) ? ', in cycle' : ''}] ${path};`;
    }),
  ]);
}

export function graphDot(graph: Graph): string {
  const marked = new Set(cycleEdges(graph));
  const edges = graph.edges.map((edge) => {
    const style = marked.has(edge) ? ', penwidth=2.5' : '';
    return `${quoted(edge.from)} -> ${quoted(edge.to)} [label=${quoted(itemsOf(edge).join(', '))}${style}];`;
  });
  const nodes = graph.nodes.map((txn) => `${quoted(txn)};`);
  return block('digraph {', ['rankdir=LR;', 'node [shape=circle];', ...nodes, ...edges], '}');
}

/** The page's own layout, with the arrows as pairs of indices. */
function laidOut({ moments, arrows = [] }: TimelineProps) {
  const layout = place(moments, 0, Infinity);
  const indexOf = (position?: number) => moments.findLastIndex((moment) => moment.position === position);
  const links = arrows.filter(({ length }) => length > 1).map(([from, to]) => [indexOf(from), indexOf(to)]);
  const lanes = layout.lanes.map((txn) => ({ txn, y: layout.placed.find(({ moment }) => moment.txn === txn)?.y ?? 0 }));
  return { ...layout, lanes, links: links.filter((ends) => !ends.includes(-1)) };
}

export function timelineTikz(timeline: TimelineProps): string {
  const { lanes, placed, links, width } = laidOut(timeline);
  const point = (x: number, y: number) => `(${(x / 45).toFixed(2)},${(-y / 45).toFixed(2)})`;
  return tikz('op/.style={draw, rounded corners, fill=white}, note/.style={below, font=\\scriptsize}', [
    ...lanes.map(
      ({ txn, y }) => `\\draw[gray] ${point(36, y)} node[left, black] {${latexMath(txn)}} -- ${point(width, y)};`,
    ),
    ...placed.flatMap(({ moment: { label, note }, index, x, y }) => [
      `\\node[op] (s${index}) at ${point(x, y)} {${latexMath(label)}};`,
      ...(note ? [`\\node[note] at (s${index}.south) {${latexText(note)}};`] : []),
    ]),
    ...links.map(([from, to]) => `\\draw[->, very thick] (s${from}) -- (s${to});`),
  ]);
}

export function timelineDot(timeline: TimelineProps): string {
  const { lanes, placed, links } = laidOut(timeline);
  const pinned = (x: number, y: number) => `pos="${(x / 60).toFixed(2)},${(-y / 70).toFixed(2)}!"`;
  return block(
    'digraph {',
    [
      'layout=neato;',
      'node [shape=box, style=rounded, height=0.3, width=0.4];',
      ...lanes.map(({ txn, y }) => `${quoted(txn)} [shape=plaintext, ${pinned(0, y)}];`),
      ...placed.map(
        ({ moment: { label, note }, index, x, y }) =>
          `s${index} [label=${quoted(note ? `${label}\n${note}` : label)}, ${pinned(x, y)}];`,
      ),
      ...lanes.map(({ txn }) => {
        const steps = placed.filter(({ moment }) => moment.txn === txn).map(({ index }) => `s${index}`);
        return `${[quoted(txn), ...steps].join(' -> ')} [arrowhead=none, color=gray];`;
      }),
      ...links.map(([from, to]) => `s${from} -> s${to} [penwidth=2.5];`),
    ],
    '}',
  );
}
