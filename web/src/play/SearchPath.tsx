// The bounded-width search: a state says how far each chain has got, and a serial order is a path through the states.
import { useState } from 'preact/hooks';
import type { ScheduleReport, TxnName } from 'serialab';
import { Arrow, at, Drawing } from '../figures/drawing';
import { Stepper } from '../ui/Stepper';
import { classes, colourOf, count, Order, plural, Txn } from '../ui/text';

const pitch = 56;
const margin = 30;

/** With two chains the states are a grid: right is a step along the first chain, and down along the second. */
function Grid({ sizes: [wide = 0, high = 0], states, path }: { sizes: number[]; states: number[][]; path: TxnName[] }) {
  const pointOf = ([x = 0, y = 0]: number[]) => ({ x: margin + x * pitch, y: margin / 1.5 + y * pitch });
  const all = Array.from({ length: (wide + 1) * (high + 1) }, (_, n) => [n % (wide + 1), Math.floor(n / (wide + 1))]);
  return (
    <Drawing
      label={`The states as a grid, and the path ${states.map((state) => `(${state.join(', ')})`).join(' to ')}`}
      width={wide * pitch + 2 * margin}
      height={high * pitch + margin * 1.2}
    >
      {all.map((state) => (
        <circle key={state.join()} class="state-dot" r={3} transform={`translate(${at(pointOf(state))})`} />
      ))}
      {states.slice(1).map((state, index) => {
        const [from, to] = [pointOf(states[index] ?? []), pointOf(state)];
        const isRight = to.x > from.x;
        const tip = isRight ? { ...to, x: to.x - 7 } : { ...to, y: to.y - 7 };
        return (
          <g key={index} class={`edge taken ${colourOf(path[index] ?? '')}`}>
            <Arrow path={`M${at(from)}L${at(tip)}`} tip={tip} behind={from} />
            <text x={(from.x + to.x) / 2 - (isRight ? 0 : 16)} y={(from.y + to.y) / 2 - (isRight ? 12 : 0)}>
              {path[index]}
            </text>
          </g>
        );
      })}
      <circle class="state-now" r={6} transform={`translate(${at(pointOf(states.at(-1) ?? []))})`} />
    </Drawing>
  );
}

function Chains({ chains, placed }: { chains: TxnName[][]; placed: TxnName[] }) {
  return (
    <ol class="chains">
      {chains.map((chain, index) => (
        <li key={chain[0]} class="row">
          <span class="hint">Chain {index + 1}</span>
          {chain.map((txn) => (
            <span key={txn} class={classes('token', colourOf(txn), placed.includes(txn) && 'writer')}>
              <b>{txn}</b>
              {placed.includes(txn) && <span class="spoken">placed</span>}
            </span>
          ))}
        </li>
      ))}
    </ol>
  );
}

export function SearchPath({ report: { chainCover, properties } }: { report: ScheduleReport }) {
  const [wanted, setWanted] = useState(Infinity);
  if (!chainCover) return <p>The C-rule alone already asks for a cycle, so there is nothing to search.</p>;
  const { chains } = chainCover;
  const path = properties.serializable?.order;
  const step = Math.min(wanted, path?.length ?? 0);
  const placed = path?.slice(0, step) ?? [];
  const stateAfter = (steps: number) =>
    chains.map((chain) => chain.filter((txn) => placed.slice(0, steps).includes(txn)).length);
  const states = Array.from({ length: step + 1 }, (_, steps) => stateAfter(steps));
  const sizes = chains.map(({ length }) => length);
  const last = placed.at(-1);
  return (
    <div class="card stack search">
      <p>
        The order that the C-rule forces is covered by {plural(chains.length, 'chain')}. The search places the next
        transaction of one chain at a time, and need only remember how far each chain has got: at most{' '}
        {count(sizes.reduce((product, size) => product * (size + 1), 1))} states.
      </p>
      {path && <Stepper unit="transaction" step={step} total={path.length} onStep={setWanted} />}
      <div class="row search-state">
        <Chains chains={chains} placed={placed} />
        {chains.length === 2 && path && <Grid sizes={sizes} states={states} path={path} />}
      </div>
      <p class="event" aria-live="polite">
        {path && `State (${stateAfter(step).join(', ')}). `}
        {path && last && step < path.length && (
          <>
            <Txn name={last} /> can go next: its sources are placed already, and it overwrites no version that is still
            to be read.
          </>
        )}
        {path && !last && 'Nothing is placed yet.'}
        {last && step === path?.length && (
          <>
            All are placed, and the path is a serial order: <Order names={placed} />.
          </>
        )}
        {!path &&
          (properties.serializable?.verdict === 'violated'
            ? 'No path places them all, since the history is not serializable.'
            : 'No path was found.')}
      </p>
    </div>
  );
}
