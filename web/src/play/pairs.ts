// Edits of a partial order, given as pairs. Judging the result is for the core.
import type { TxnName } from 'serialab';

export type Pair = [before: TxnName, after: TxnName];

const has = (pairs: Pair[], before: TxnName, after: TxnName) => pairs.some(([a, b]) => a === before && b === after);

function closure(pairs: Pair[]): Pair[] {
  const all = [...pairs];
  // The loop also visits the pairs that it adds.
  for (const [before, middle] of all) {
    for (const [from, after] of pairs) if (from === middle && !has(all, before, after)) all.push([before, after]);
  }
  return all;
}

/** The two become unordered, and every other pair stays as it is. */
export const without = (pairs: Pair[], [before, after]: Pair) =>
  closure(pairs).filter(([a, b]) => a !== before || b !== after);

/** If `before` came later, it moves ahead of `after` and of what lay between them. */
export function withPair(pairs: Pair[], [before, after]: Pair): Pair[] {
  const all = closure(pairs);
  return [...all.filter(([a, b]) => b !== before || (a !== after && !has(all, after, a))), [before, after]];
}

export const chainOf = (txns: TxnName[]) => txns.slice(1).map((txn, index): Pair => [txns[index] as TxnName, txn]);

/** The value of an `order` line, without the pairs that follow from others. */
export function orderLine(pairs: Pair[]): string {
  const all = closure(pairs);
  const chains: TxnName[][] = [];
  const earlier = (txn: TxnName) => all.filter(([, b]) => b === txn).length;
  for (const [before, after] of all.toSorted(([a], [b]) => earlier(a) - earlier(b))) {
    const isImplied = all.some(([a, b]) => a === before && has(all, b, after));
    if (isImplied || chains.some((chain) => has(chainOf(chain), before, after))) continue;
    const continued = chains.find((chain) => chain.at(-1) === before);
    if (continued) continued.push(after);
    else chains.push([before, after]);
  }
  return chains.map((chain) => chain.join(' < ')).join(', ') || 'none';
}
