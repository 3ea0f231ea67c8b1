// The initial value of registers, and the operation that cannot be linearized.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { coresOf } from 'serialab';
import { loadLab } from '../support/calls.mjs';
import { seeded } from '../support/random.mjs';
import { hasOrder, registerOps, registerRun, registerText } from '../support/registers.mjs';

const lab = await loadLab();
const rounds = Number(process.env.ROUNDS ?? 300);
const formats = ['jepsen-edn', 'jepsen-json', 'jepsen-log'];
const inRealTime = (a, b) => a.end < b.start;
const verdictsOf = ({ properties }) => Object.entries(properties).map(([id, { verdict }]) => `${id} ${verdict}`);
const strict = ({ properties }) => properties['strict-serializable'];
const inTurn = (...ops) => ops.map((op) => `0 :invoke ${op}\n0 :ok ${op}\n`).join('');

test('an initial value is as a write before all else, and as nil is without the option', () => {
  const random = seeded(5);
  const seen = { holds: 0, violated: 0, changed: 0, uncertainSwap: 0, saved: 0 };
  for (let round = 0; round < rounds; round++) {
    const [keys, initial, format] = [1 + (round % 5 === 0), random(3), formats[round % 3]];
    const ops = registerOps(random, { count: 3 + random(6), keys, values: 3, initial });
    if (!ops.some(({ type }) => type === 'ok')) continue;
    const check = (each, options) => lab.check(registerText(each, format, keys > 1), { format, ...options });
    const result = check(ops, { initial });
    const about = `${initial}\n${registerText(ops, format, keys > 1)}`;

    const write = { f: 'write', type: 'ok', value: initial, process: 99 };
    const first = Array.from({ length: keys }, (_, key) => ({ ...write, key, start: 2 * key - 9, end: 2 * key - 8 }));
    const expected = hasOrder([...first, ...ops], inRealTime) ? 'holds' : 'violated';
    assert.equal(strict(result).verdict, expected, about);
    assert.equal(strict(check([...first, ...ops])).verdict, expected, about);

    const swapped = (value) => (value === initial ? null : (value ?? 7));
    const renamed = ops.map((op) => ({ ...op, old: swapped(op.old), value: swapped(op.value) }));
    assert.deepEqual(verdictsOf(result), verdictsOf(check(renamed)), about);

    for (const { file, level, anomaly } of coresOf(result.recorded).filter(({ file }) => file)) {
      const again = lab.check(file.text, { format: 'jepsen-edn', initial });
      assert.equal(again.properties[level].verdict, 'violated', about + file.text);
      assert.notEqual(again.recorded.core.anomaly.id, 'unwritten-value', anomaly.id + about + file.text);
      seen.saved++;
    }
    seen[expected]++;
    if (strict(check(ops)).verdict === expected) continue;
    seen.changed++;
    const needsSwap = !hasOrder([...first, ...ops.filter(({ f, type }) => f !== 'cas' || type !== 'info')], inRealTime);
    if (expected === 'holds' && needsSwap) seen.uncertainSwap++;
  }
  assert.ok(
    Object.values(seen).every((count) => count >= 3),
    JSON.stringify(seen),
  );
});

test('transactions and dbcop’s JSON take an initial value, and their saved cores keep it', () => {
  const skew = [0, 1].map((key) => [
    ['r', key, 0],
    ['w', 1 - key, 1],
  ]);
  for (const [format, savedFormat, content] of [
    ['jepsen-json', 'jepsen-edn', skew.map((value, process) => ({ type: 'ok', process, value }))],
    ['dbcop-json', 'dbcop-json', skew.map((events) => [{ events, committed: true }])],
  ]) {
    const text = JSON.stringify(content);
    assert.match(lab.check(text, { format }).headline.reason, /start as null\. .*--initial 0/);
    const { core, initial } = lab.check(text, { format, initial: '0' }).recorded;
    assert.deepEqual([core.anomaly.id, initial], ['write-skew', '0']);
    const again = lab.check(core.file.text, { format: savedFormat, initial: 0 });
    assert.equal(again.recorded.core.anomaly.id, 'write-skew');
  }
});

test('an initial value is spelled as in the file, and is refused where it cannot count', () => {
  for (const [value, option] of [
    ['-1', '--initial=-1'],
    [':none', '--initial :none'],
    ['"a b"', `--initial '"a b"'`],
  ]) {
    const check = (initial) => lab.check(inTurn(`:read ${value}`), { format: 'jepsen-log', initial });
    assert.ok(check().headline.reason.includes(`(${option})`), check().headline.reason);
    assert.equal(check(` ${value} `).headline.title, 'Linearizable');
  }
  const errorOf = (text, format, initial) => {
    const { ok, diagnostics } = lab.check(text, { format, initial });
    return ok ? '' : diagnostics[0].message;
  };
  for (const initial of ['', '0 1', '1,5', '[0]', '"a', '0;', ';0', ')', '#_0'])
    assert.match(errorOf(inTurn(':read 0'), 'jepsen-log', initial), /is not one value/, initial);
  assert.match(errorOf('{"type": "ok", "f": "read", "value": "a"}', 'jepsen-json', 'a'), /with its quotes/);
  assert.match(errorOf(inTurn(':txn [[:append :x 1]]'), 'jepsen-log', 0), /has lists/);
  assert.match(errorOf(inTurn(':txn [[:r :l []] [:r :x 0]]'), 'jepsen-log', 0), /has lists/);
  assert.match(errorOf('w(1,1,1,1)', 'plume', 1), /every key starts at 0/);
  assert.equal(errorOf('w(1,1,1,1)', 'plume', 0), '');
  assert.match(errorOf('r1(x)', undefined, 0), /for a recorded history/);
  assert.match(errorOf(inTurn(':read 0'), 'jepsen-log', true), /wrong type/);
});

/** What is known at a moment. A compare-and-set that is running and will succeed counts as a write. */
const prefixOf = (ops, now) =>
  ops
    .filter(({ start }) => start < now)
    .map((op) => (op.type === 'ok' && op.end > now ? { ...op, type: 'info', f: op.f === 'cas' ? 'write' : op.f } : op));

test('the operation that is named is the first to complete that fits no order', () => {
  const random = seeded(8);
  let named = 0;
  for (let round = 0; round < rounds; round++) {
    const ops = registerOps(random, { count: 8 + random(8), keys: 1, values: 2 + random(2) });
    const commits = ops.filter(({ type }) => type === 'ok').sort((a, b) => a.end - b.end);
    if (commits.length === 0) continue;
    const text = registerText(ops, 'jepsen-log', false);
    const result = lab.check(text, { format: 'jepsen-log', onVerdict() {} });
    const { unlinearizable } = result.recorded;
    const fault = commits.find(({ end }) => !hasOrder(prefixOf(ops, end), inRealTime));
    const line = fault && ops.flatMap(({ start, end }) => [start, end]).filter((at) => at <= fault.end).length;
    assert.equal(unlinearizable?.steps[0].line, line, text);
    assert.ok(strict(result).verified, text);
    assert.doesNotMatch(result.headline.reason, /not even/, text);
    const blamed = coresOf(result.recorded).flatMap(({ transactions }) => transactions.map(({ name }) => name));
    if (fault) assert.ok(blamed.includes(unlinearizable.name), text);
    if (fault) named++;
  }
  assert.ok(named > rounds / 5, `${named}`);
});

test('a headline gives the reason, where its level fails because a weaker one does', () => {
  const check = (only) => lab.check(inTurn(':write 1', ':read nil'), { format: 'jepsen-log', only }).headline;
  assert.match(check().reason, /^It is not sequentially consistent either\. T4 follows T2 in a session/);
  const only = ['serializable', 'strong-session-snapshot-isolation', 'strict-serializable'];
  const text = inTurn(':txn [[:w :x 1]]', ':txn [[:r :x nil]]');
  assert.match(lab.check(text, { format: 'jepsen-log', only }).headline.reason, /T4 follows T2 in a session/);
});

test('the headline explains the operation that is named, though a later one breaks more', () => {
  const other = '1 :invoke :read nil\n1 :ok :read 1\n';
  const text = inTurn(':write 1', ':write 2') + other + inTurn(':read nil');
  const { headline, recorded, properties } = lab.check(text, { format: 'jepsen-log' });
  assert.equal(recorded.unlinearizable.name, 'T6');
  assert.match(headline.reason, /T6 reads/);
  assert.deepEqual(
    coresOf(recorded).map(({ level, transactions }) => [level, transactions.at(-1).name]),
    [
      ['strict-serializable', 'T6'],
      ['strong-session-snapshot-isolation', 'T8'],
    ],
  );
  assert.ok(Object.values(properties).every(({ verified }) => verified));
});

test('a long run with many timeouts keeps a small verified core, which has any operation that is named', () => {
  for (let seed = 0; seed < 6; seed++) {
    const text = registerRun(seeded(seed), { count: 2500, clients: 5, values: 5, lag: 5, timeouts: 10 });
    const { properties, recorded } = lab.check(text, { format: 'jepsen-edn', only: ['strict-serializable'] });
    assert.deepEqual([strict({ properties }).verdict, strict({ properties }).verified], ['violated', true]);
    const names = recorded.core.transactions.map(({ name }) => name);
    assert.ok(names.includes(recorded.unlinearizable?.name ?? names[0]), `${seed}`);
  }
});

test('an initial value is suggested only where the file allows it', () => {
  const adviceOn = (text) => {
    const { headline, diagnostics } = lab.check(text, { format: 'jepsen-log' });
    const said = [headline.reason, ...diagnostics.map(({ message }) => message)].join(' ');
    return [...new Set(said.match(/--initial \w+|add a first write/g))];
  };
  assert.deepEqual(adviceOn(inTurn(':read 5', ':write 1')), ['--initial 5']);
  assert.deepEqual(adviceOn(inTurn(':write 1', ':read 5')), []);
  assert.deepEqual(adviceOn(inTurn(':read nil', ':read 5')), []);
  assert.deepEqual(adviceOn(inTurn(':read 0', ':read 4', ':write 4', ':write 0')), ['--initial 0']);
  assert.deepEqual(adviceOn(inTurn(':read [1 nil]', ':read [2 5]')), ['add a first write']);
  assert.deepEqual(adviceOn(`${inTurn(':write 2')}1 :invoke :write 1\n${inTurn(':read 1')}1 :fail :write 1\n`), []);
});

test('a read that misses its own appends is shown with them', () => {
  const text = '{:type :ok :process 0 :value [[:append 9 4] [:append 8 1] [:append 9 5] [:r 9 [5]] [:append 9 6]]}';
  const [{ steps }] = lab.check(text, { format: 'jepsen-edn' }).recorded.core.transactions;
  assert.deepEqual(
    steps.map(({ text }) => text),
    ['[:append 9 4]', '[:append 9 5]', '[:r 9 [5]]'],
  );
});
