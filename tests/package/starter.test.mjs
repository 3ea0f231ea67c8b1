import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'serialab';
import { loadStarter } from '../../wasm/dist/load-starter.js';
import { randomSchedule } from '../support/schedules.mjs';

test('the starter answers as the whole core does', async () => {
  const [starter, whole] = [await loadStarter(), await load()];
  const random = Array.from({ length: 100 }, (_, seed) =>
    randomSchedule({ txns: 2 + (seed % 9), items: 1 + (seed % 6), seed }),
  );
  for (const text of [...random, 'r1(x', 'init x = 0\nr1(x) w1(x = 1 / x)', 'S1: R₁[x] W₂[x]\nS2: w2(x) r1(x)']) {
    for (const call of ['check', 'outline']) assert.deepEqual(starter[call](text), whole[call](text));
  }
});
