// Each template is a test of its built-in protocol, and each of its tests is one of `verify`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'serialab';
import { randomSchedule } from '../support/schedules.mjs';
import { assertTemplatesAgree, templateOf } from '../support/templates.mjs';
import { shapes } from '../support/workloads.mjs';

const lab = await load();
const { templates } = lab.catalog();

test('there are nine templates, and none has over 40 lines', () => {
  assert.deepEqual(
    templates.map(({ protocol }) => protocol),
    ['2pl no-wait', '2pl wait-die', 'to', 'mvto', 'occ', 'silo', 'tictoc', 'si', 'ssn'],
  );
  for (const { text } of templates) assert.ok(text.trimEnd().split('\n').length <= 40, text);
});

test('a template runs a schedule as its built-in protocol does', () => {
  for (let seed = 1; seed <= 30; seed++) {
    const text = randomSchedule({ txns: 3 + (seed % 5), items: 1 + (seed % 4), seed });
    assertTemplatesAgree(lab, seed % 3 ? text : text.replace('c2', 'a2'), seed % 2 ? 'retry' : '');
  }
  for (const text of [
    'init P = {a}\nr1(P) r2(P) w1(insert b in P) w2(delete a from P) c1 c2',
    'init x = 1\nT1: update(x = x + 1); commit\nT2: read(x) for update; if x > 1 then write(y = x); commit\nschedule: T2 T1 T1 T2 T2',
    'b2 b1 w1(x) r2(x) w2(x) r1(x)',
  ])
    assertTemplatesAgree(lab, text);
});

test('under the template of wait-die, 400 writers can wait in one queue', () => {
  assertTemplatesAgree(lab, shapes['writers in a queue, oldest last'](400));
});

/** The text without each test in turn. A test is a condition that aborts, or a wait. */
function withoutEachTest(text) {
  const tests = text.matchAll(/(?<=if )[^:\n]+(?=:\s+abort)|(?<= {2}wait for )\w+/g);
  return [...tests].map(({ 0: dropped, index }) => {
    const never = text.slice(0, index).endsWith('if ') ? 'false' : '{}';
    return [dropped, text.slice(0, index) + never + text.slice(index + dropped.length)];
  });
}

/** These two tests are there for something other than the order. */
const promises = { 't.timestamp < timestamp': 'deadlock-free', si: 'snapshot-isolation' };

test('verify notices the loss of any one test of a template', () => {
  let caught = 0;
  for (const { protocol, text: whole } of templates) {
    for (const [dropped, text] of withoutEachTest(whole)) {
      const property = promises[dropped] ?? promises[protocol];
      const about = `${protocol} without “${dropped}”`;
      assert.equal(lab.verify({ text: whole, property, transactions: 2 }).verdict, 'holds', about);
      const { verdict, counterexample } = lab.verify({ text, property });
      assert.equal(verdict, 'violated', about);
      const run = lab.run(counterexample.text);
      const isShown = {
        'deadlock-free': () => Object.values(run.transactions).some(({ reason }) => reason === 'deadlock'),
        'snapshot-isolation': () => run.check.properties[property].verdict === 'violated',
      }[property];
      const fails = ({ verdict }) => verdict === 'violated';
      assert.ok(isShown ? isShown() : [run.check.certificate, run.check.properties.serializable].some(fails), about);
      caught++;
    }
  }
  assert.equal(caught, 14);
});

test('TicToc needs the rts that a read copied, and not the one that the version has at the commit', () => {
  const text = templateOf(lab, 'tictoc').replace('copied_rts[v] < cts', 'v.rts < cts');
  const { counterexample, results } = lab.verify({ text });
  assert.equal(results.verdict, 'violated');
  assert.equal(
    lab.run((results.counterexample ?? counterexample).text).check.properties.serializable.verdict,
    'violated',
  );
});
