import type { PartialOrder } from 'serialab';
import { lazy } from '../ui/lazy';
import { Order, Txns } from '../ui/text';

/** The layout library is large, and no first result needs it. */
export const Layers = lazy(async () => (await import('./Layout')).Layers);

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
