// A partial order, drawn in layers so that every arrow points the same way.
import { Graph, layout } from '@dagrejs/dagre';
import { useMemo } from 'preact/hooks';
import type { PartialOrder, Verdict } from 'serialab';
import { iconPath } from '../ui/Icon';
import { colourOf, Order, Txns } from '../ui/text';
import { Arrow, at, Drawing, labelWidth, type Point } from './drawing';

interface Box {
  id: string;
  label: string;
  verdict?: Verdict;
}

interface Props {
  label: string;
  boxes: Box[];
  pairs: [string, string][];
  direction: 'LR' | 'BT';
}

const boxHeight = 30;
const markWidth = 18;

function arrange({ boxes, pairs, direction }: Props) {
  const graph = new Graph().setGraph({
    rankdir: direction,
    nodesep: 14,
    ranksep: 30,
    edgesep: 10,
    marginx: 4,
    marginy: 4,
  });
  for (const { id, label, verdict } of boxes) {
    graph.setNode(id, {
      width: verdict ? labelWidth(label) * 0.85 + 20 + markWidth : labelWidth(label) + 20,
      height: boxHeight,
    });
  }
  for (const [from, to] of pairs) graph.setEdge(from, to, {});
  layout(graph);
  return graph;
}

function Route({ points }: { points: Point[] }) {
  const [start, tip, behind] = [points[0], points.at(-1), points.at(-2)];
  if (!start || !tip || !behind) return null;
  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2] ?? tip;
    return `Q${at(point)} ${at(next === tip ? tip : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return <Arrow path={`M${at(start)}${bends.join('')}L${at(tip)}`} tip={tip} behind={behind} />;
}

export function Layers(props: Props) {
  const { label, boxes, pairs } = props;
  const graph = useMemo(() => arrange(props), [JSON.stringify(props)]);
  const { width, height } = graph.graph();
  return (
    <Drawing label={label} width={width} height={height} grow={1}>
      {pairs.map(([from, to]) => (
        <g key={`${from} ${to}`} class="edge">
          <Route points={graph.edge(from, to).points} />
        </g>
      ))}
      {boxes.map(({ id, label, verdict }) => {
        const node = graph.node(id);
        return (
          <g
            key={id}
            class={verdict ? `node class ${verdict}` : `node ${colourOf(id)}`}
            transform={`translate(${at(node)})`}
          >
            <rect
              class="box"
              x={-node.width / 2}
              y={-boxHeight / 2}
              width={node.width}
              height={boxHeight}
              rx={boxHeight / 2}
            />
            {verdict && <path class="icon" d={iconPath(verdict)} transform={`translate(${8 - node.width / 2} -8)`} />}
            <text x={verdict ? markWidth / 2 : 0}>{label}</text>
          </g>
        );
      })}
    </Drawing>
  );
}

/** Layout takes longer than a keystroke may above this many boxes and arrows. */
const maxDrawn = 50;

export function OrderFigure({ order: { pairs, total, linear } }: { order: PartialOrder }) {
  if (linear.length === 0) return <p class="hint">No transaction commits, so there is nothing to order.</p>;
  if (total)
    return (
      <p class="big-order">
        <Txns names={linear} joint=" ≺ " />
      </p>
    );
  if (linear.length + pairs.length > maxDrawn) {
    return (
      <p>
        A partial order that is too large to draw. One serial order that extends it: <Order names={linear} />
      </p>
    );
  }
  const words = pairs.map((pair) => pair.join(' before ')).join(', ') || 'no two transactions are ordered';
  const boxes = [...new Set([...linear, ...pairs.flat()])].map((id) => ({ id, label: id }));
  return (
    <>
      <Layers label={`Partial order: ${words}`} boxes={boxes} pairs={pairs} direction="LR" />
      <p class="hint">A partial order: transactions with no path between them are unordered.</p>
    </>
  );
}
