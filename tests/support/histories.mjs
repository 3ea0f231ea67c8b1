// Recorded histories, made by running random clients under the simulated protocols.
import { seeded } from './random.mjs';

const txnsPerRun = 500;

/** Each session runs one transaction at a time, and the sessions take steps in random order. */
function arrivals(txns, sessions, random) {
  const queues = Array.from({ length: sessions }, () => []);
  for (const txn of txns) {
    const steps = txn.steps.map(({ kind, key }) => `${kind}${txn.number}(${key})`);
    queues[txn.session].push(...steps, `c${txn.number}`);
  }
  const schedule = [];
  for (const waiting = queues.filter((queue) => queue.reverse().length > 0); waiting.length > 0; ) {
    const chosen = random(waiting.length);
    schedule.push(waiting[chosen].pop());
    if (waiting[chosen].length === 0) waiting.splice(chosen, 1);
  }
  return schedule;
}

/**
 * The transactions, each with its `outcome`, the writer that each read saw (0 at first) and the times of its first and
 * last steps. The protocol must be one that never waits, or a session's transactions would overlap.
 */
export function simulate(lab, { txns, sessions = 24, keys = 10_000, steps = 8, protocol = 'occ', seed = 1 }) {
  const random = seeded(seed);
  const latest = new Map();
  const history = [];
  let time = 0;
  for (let first = 1; first <= txns; first += txnsPerRun) {
    const batch = Array.from({ length: Math.min(txnsPerRun, txns + 1 - first) }, (_, i) => {
      const used = new Set(Array.from({ length: steps }, () => 1 + random(keys)));
      const accesses = [...used].map((key) => ({ kind: random(2) ? 'w' : 'r', key }));
      return { number: first + i, session: i % sessions, steps: accesses };
    });
    const schedule = arrivals(batch, sessions, random);
    for (const step of schedule) {
      const txn = batch[Number.parseInt(step.slice(1), 10) - first];
      txn.begin ??= ++time;
      txn.end = ++time;
    }
    const run = lab.run(schedule.join(' '), { protocol });
    if (!run.ok || run.waited.length > 0) throw new Error(`${protocol} cannot record this history`);
    const writerOf = (name, key) => (name === 'init' ? (latest.get(key) ?? 0) : Number(name?.slice(1)));
    for (const txn of batch) {
      const { outcome, reads } = run.transactions[`T${txn.number}`];
      txn.outcome = outcome;
      for (const step of txn.steps) step.writer = step.kind === 'w' ? txn.number : writerOf(reads.shift(), step.key);
    }
    for (const [key, name] of Object.entries(run.final)) latest.set(Number(key), writerOf(name, Number(key)));
    history.push(...batch);
  }
  return history;
}

/** One session after another, so that the file says nothing of time. With `values`, writers share that many. */
export function plumeText(history, { values = Infinity, sessions = true } = {}) {
  const random = seeded(1);
  return history
    .filter(({ outcome }) => outcome === 'committed')
    .map((txn) => ({ ...txn, place: sessions ? txn.session : random(2 ** 30) }))
    .sort((a, b) => a.place - b.place)
    .flatMap(({ number, session, steps }) =>
      steps.map(
        ({ kind, key, writer }) =>
          `${kind}(${key},${writer && 1 + ((writer - 1) % values)},${sessions ? session : number},${number})\n`,
      ),
    )
    .join('');
}

export function ednText(history) {
  const events = history.flatMap(({ session, steps, outcome, begin, end }) => {
    const event = (type) => {
      const value = steps.map(
        ({ kind, key, writer }) => `[:${kind} ${key} ${(kind === 'w' || type === 'ok') && writer ? writer : 'nil'}]`,
      );
      return `{:type :${type}, :f :txn, :value [${value.join(' ')}], :process ${session}}\n`;
    };
    return [
      [begin, event('invoke')],
      [end, event(outcome === 'committed' ? 'ok' : 'fail')],
    ];
  });
  return events
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join('');
}
