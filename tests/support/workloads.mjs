import { seeded } from './random.mjs';

/** Transactions of three steps and a commit on three items. Half the steps write, and each pair is in conflict. */
export function conflicting({ txns, seed }) {
  const below = seeded(seed);
  const conflict = (a, b) => a.some((s) => b.some((t) => s.item === t.item && (s.kind === 'w' || t.kind === 'w')));
  for (;;) {
    const programs = Array.from({ length: txns }, () =>
      Array.from({ length: 3 }, () => ({ kind: 'rw'[below(2)], item: 'xyz'[below(3)] })),
    );
    const writes = programs.flat().filter(({ kind }) => kind === 'w').length;
    if (writes !== Math.ceil((3 * txns) / 2)) continue;
    if (!programs.every((a, i) => programs.slice(0, i).every((b) => conflict(a, b)))) continue;
    return programs
      .map((steps, i) => `${steps.map(({ kind, item }) => `${kind}${i + 1}(${item})`).join(' ')} c${i + 1}`)
      .join(' ');
  }
}
