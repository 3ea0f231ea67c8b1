// Long runs on a register. The search counts its work, so what it needs is the same on every machine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'serialab';
import { seeded } from '../support/random.mjs';
import { registerRun } from '../support/registers.mjs';

const lab = await load();
const count = 4000;

/** The violated levels. Every verdict is verified, and the searches take little work for each operation. */
function violated(text, format = 'jepsen-edn') {
  const { properties, statistics } = lab.check(text, { format, statistics: true, orders: false });
  const applying = Object.entries(properties).filter(([, { verdict }]) => verdict !== 'not-applicable');
  for (const [id, { verified }] of applying) assert.ok(verified, id);
  const work = Object.values(statistics).reduce((sum, stage) => sum + (stage.work ?? 0), 0);
  assert.ok(work < 10_000 * count, `${work} units of work`);
  return applying.flatMap(([id, { verdict }]) => (verdict === 'violated' ? [id] : [])).sort();
}

const shapes = [
  { clients: 5, values: 5 },
  { clients: 10, values: 5 },
  { clients: 5, values: 10 },
];

test('a register that never lags is linearizable', () => {
  for (const [seed, shape] of shapes.entries())
    assert.deepEqual(violated(registerRun(seeded(seed), { count, ...shape })), []);
});

test('reads from a replica that lags are sequentially consistent', () => {
  for (const [seed, shape] of shapes.entries())
    assert.deepEqual(violated(registerRun(seeded(seed), { count, lag: 20, ...shape })), ['strict-serializable']);
});

test('clients that go back in time break only the levels with sessions', () => {
  for (const [seed, shape] of shapes.entries()) {
    assert.deepEqual(violated(registerRun(seeded(seed), { count, lag: count, forgets: true, ...shape })), [
      'strict-serializable',
      'strong-session-serializable',
      'strong-session-snapshot-isolation',
    ]);
  }
});

test('many late reads of the initial state, among many writers and no sessions, all go first', () => {
  const random = seeded(1);
  const step = (txn) => (random(3) === 0 ? `r(1,0,${txn},${txn})` : `w(1,${txn},${txn},${txn})`);
  assert.deepEqual(violated(Array.from({ length: count }, (_, i) => step(i + 1)).join('\n'), 'plume'), []);
});
