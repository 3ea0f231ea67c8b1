// Register operations, Jepsen's log, dbcop's JSON, and files in pieces.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatOf } from 'serialab';
import { loadLab } from '../support/calls.mjs';
import { seeded } from '../support/random.mjs';
import { hasOrder, registerOps, registerText } from '../support/registers.mjs';

const lab = await loadLab();
const log = (...lines) => `${lines.join('\n')}\n`;
const checkLog = (text, options) => lab.check(text, { format: 'jepsen-log', ...options });
const verdicts = ({ properties }, ...ids) => ids.map((id) => properties[id].verdict);
const said = ({ diagnostics }) => diagnostics.map(({ line, column, message }) => `${line}:${column} ${message}`).join();

const orders = {
  'strict-serializable': (a, b) => a.end < b.start,
  'strong-session-serializable': (a, b) => a.process === b.process && a.end < b.start,
  serializable: () => false,
};

test('register histories get the verdicts of trying every order, and their cores violate by themselves', () => {
  const random = seeded(11);
  const seen = { holds: 0, violated: 0, byCondition: 0 };
  for (let round = 0; round < Number(process.env.ROUNDS ?? 400); round++) {
    const keys = 1 + (round % 5 === 0);
    const ops = registerOps(random, { count: 4 + random(5), keys, values: 2 + random(2) });
    if (!ops.some(({ type }) => type === 'ok')) continue;
    const format = ['jepsen-edn', 'jepsen-json', 'jepsen-log'][round % 3];
    const text = registerText(ops, format, keys > 1);
    assert.equal(formatOf('', Buffer.from(text)), format);
    const result = lab.check(text, { format, only: Object.keys(orders) });
    assert.ok(result.ok, said(result) + text);
    const unconditional = ops.map((op) => (op.type === 'info' && op.f === 'cas' ? { ...op, f: 'write' } : op));
    for (const [level, mustPrecede] of Object.entries(orders)) {
      const expected = hasOrder(ops, mustPrecede) ? 'holds' : 'violated';
      assert.equal(result.properties[level].verdict, expected, `${level}\n${text}`);
      seen[expected]++;
      if (expected === 'violated' && hasOrder(unconditional, mustPrecede)) seen.byCondition++;
    }
    const { file, level } = result.recorded.core ?? {};
    if (file)
      assert.deepEqual(verdicts(lab.check(file.text, { format: 'jepsen-edn' }), level), ['violated'], text + file.text);
  }
  assert.ok(
    Object.values(seen).every((count) => count >= 15),
    JSON.stringify(seen),
  );
});

test('a compare-and-set of unknown outcome happens only where the register has its old value', () => {
  const write = (value) => [`0 :invoke :write ${value}`, `0 :ok :write ${value}`];
  const swap = ['1 :invoke :cas [1 2]', '1 :info :cas :timed-out'];
  const read = ['0 :invoke :read nil', '0 :ok :read 2'];
  assert.deepEqual(verdicts(checkLog(log(...write(1), ...swap, ...read)), 'strict-serializable'), ['holds']);

  const late = checkLog(log(...write(1), ...write(3), ...swap, ...read));
  assert.deepEqual(verdicts(late, 'strict-serializable', 'serializable'), ['violated', 'holds']);
  assert.deepEqual([late.headline.property, late.headline.verdict], ['strict-serializable', 'violated']);
  const { transactions, transactionCount } = late.recorded.core;
  assert.deepEqual(
    transactions.map(({ name, steps }) => [name, ...steps.map(({ line, text }) => `${line}: ${text}`)]),
    [
      ['T2', '2: 0 :ok :write 1'],
      ['T4', '4: 0 :ok :write 3'],
      ['T6', '5: 1 :invoke :cas [1 2]'],
      ['T8', '8: 0 :ok :read 2'],
    ],
  );
  assert.deepEqual([transactionCount, late.transactionCount, late.stepCount], [4, 4, 5]);
  assert.deepEqual(late.properties.serializable.order.toSorted(), ['T2', 'T4', 'T6', 'T8']);

  const never = checkLog(log(...write(3), ...swap, ...read));
  assert.deepEqual(verdicts(never, 'read-committed'), ['violated']);
  assert.match(said(never), /^3:1 .*never has its old value/);
});

test("a log's prefixes, errors and other lines do not count, and a damaged operation is refused", () => {
  const result = checkLog(
    log(
      'INFO [2024-05-01 10:00:00] worker 0 - jepsen.util - 0\t:invoke\t:txn\t[[:w :x 1]]',
      'INFO  jepsen.core - Relative time begins now',
      ':nemesis\t:info\t:start\tCut off {"n1" #{',
      '0\t:info\t:txn\t[[:w :x 1]]\tindeterminate: "closed (by peer',
      '  at some.Class',
      '1   :invoke :txn    [[:r :x nil]]',
      '1   :ok     :txn    [[:r :x 1]]',
    ).replaceAll('\n', '\r\n'),
  );
  assert.equal(result.transactionCount, 2);
  assert.match(said(result), /^2:1 This line .* first of 2\.,3:1 .*nemesis/);
  const start = '0 :invoke :txn [[:w :x 1]]';
  assert.match(said(checkLog(log(start, '0 :okay :txn [[:w :x 1]]'))), /^2:1 Expected an operation/);
  assert.match(said(checkLog(log(start, 'INFO util - 0 :okay :txn [[:w :x 1]]'))), /^2:1 Expected an operation/);
  assert.match(said(checkLog(log(start, '0 :ok :txn [[:w :x 1]', ']'))), /^2:21 The line ends/);
  assert.match(said(checkLog(log(start, '0 :ok :txn'))), /^2:10 The line ends/);
  assert.match(said(checkLog(log('0 :invoke :add 1', '0 :ok :add 1', '0 :ok :read #{1}'))), /the set workload/);
  assert.match(said(checkLog(log('1 :ok :write 1', start))), /^1:1 .*mixed with transactions/);
});

test('an operation that ends badly may give the value that its invocation lacks, or an error', () => {
  const linearizable = (...lines) => verdicts(checkLog(log(...lines)), 'strict-serializable')[0];
  const read = (value) => ['1 :invoke :read nil', `1 :ok :read ${value}`];
  const written = ['2 :invoke :write 1', '2 :ok :write 1'];
  assert.equal(linearizable('0 :invoke :write nil', '0 :info :write 5', ...read(5)), 'holds');
  assert.equal(linearizable('0 :invoke :write nil', '0 :info :write :a', ...read(':a')), 'holds');
  assert.equal(linearizable('0 :invoke :write [7 nil]', '0 :info :write [7 5]', ...read('[7 5]')), 'holds');
  assert.equal(linearizable('0 :invoke :cas nil', '0 :info :cas [nil 5]', ...read(5)), 'holds');
  assert.equal(linearizable(...written, '0 :invoke :cas nil', '0 :info :cas [nil 5]', ...read(5)), 'violated');
  assert.equal(linearizable(...written, '0 :invoke :write nil', '0 :info :write :timed-out', ...read('nil')), 'holds');
  assert.equal(linearizable(...written, '0 :invoke :write nil', '0 :info :write 5', ...read('nil')), 'violated');
  assert.equal(linearizable('0 :invoke :write 5', '0 :info :write [:error 3]', ...read(5)), 'holds');
  const failed = checkLog(log('0 :invoke :write nil', '0 :fail :write 5', ...read(5)));
  assert.deepEqual(verdicts(failed, 'read-uncommitted', 'read-committed'), ['holds', 'violated']);
  const changed = checkLog(log('0 :invoke :write 4', '0 :info :write 5', ...read(5)));
  assert.deepEqual(verdicts(changed, 'strict-serializable'), ['holds']);
  assert.match(said(changed), /^2:1 .*changes a step/);
});

test('the entry :key names the register', () => {
  const op = (f, entries) => ['invoke', 'ok'].map((type) => `{:process 0 :type :${type} :f :${f} ${entries}}`);
  const after = (entries) =>
    lab.check(log(...op('write', ':key 1 :value 1'), ...op('read', entries)), { format: 'jepsen-edn' });
  for (const entries of [':key 1 :value 1', ':key 2 :value nil', ':key 1 :value [1 1]', ':value [1 1]'])
    assert.deepEqual(verdicts(after(entries), 'strict-serializable'), ['holds'], entries);
  assert.deepEqual(verdicts(after(':key 2 :value 1'), 'read-uncommitted'), ['violated']);
  assert.match(said(after(':key 2 :value [1 1]')), /^3:\d+ This value names another key/);
  assert.match(said(after(':value 1')), /name a key and some do not/);
});

test('nothing follows the value of an :ok or :invoke line, and a completion keeps its keys', () => {
  const about = (...lines) => said(checkLog(log(...lines)));
  assert.match(about('1 :ok :txn [[:r 1 1]] [:r 1 7]]'), /^1:23 The line goes on/);
  assert.match(about('0 :ok :read 1,5'), /^1:14 The line goes on/);
  assert.match(about('0 :invoke :write 1 5'), /^1:20 The line goes on/);
  assert.equal(about('0 :invoke :write 1 ', '0 :ok :write 1\t'), '');
  const written = ['0 :invoke :write [1 1]', '0 :ok :write [1 1]'];
  assert.match(about(...written, '1 :invoke :read [1 nil]', '1 :ok :read [2 nil]'), /^4:1 .*on another key/);
  assert.match(about(written[0], '0 :ok :write [2 1]'), /^2:1 .*on another key/);
  assert.match(about('0 :invoke :txn [[:r 1 nil]]', '0 :ok :txn [[:r 2 nil]]'), /^2:1 .*changes a step/);
  for (const start of [written, []])
    assert.match(about(...start, '1 :invoke :read [1 nil]', '1 :ok :read nil'), /name a key and some do not/);
  assert.match(about('0 :ok :write 1', '0 :ok :read []'), /^2:1 .*needs a value that is no collection/);
});

test("JSON is taken for dbcop's only by what Jepsen's does not have", () => {
  const format = (value) => formatOf('history.json', Buffer.from(JSON.stringify(value)));
  const long = 'x'.repeat(300);
  for (const key of ['info', 'data', 'params']) {
    for (const value of [long, { note: long }, [[{ note: long }]]])
      assert.equal(format({ [key]: value, type: 'ok', process: 0, value: [['w', 1, 1]] }), 'jepsen-json');
  }
  const data = [[], [{ events: [['w', 1, 1]], committed: true }]];
  for (const file of [data, { data }, { info: 'run', data }, { params: { id: 0, n_node: 2 }, info: long, data }])
    assert.equal(format(file), 'dbcop-json');
});

test("dbcop's sessions count at every level, and what it aborts cannot be read", () => {
  const txn = (events, committed = true) => ({ events, committed });
  const write = { Write: { variable: 0, version: 1 } };
  const read = (version) => ({ Read: { variable: 0, version } });
  const check = (sessions, options) => {
    const text = JSON.stringify(sessions, null, 1);
    return lab.check(text, { format: formatOf('history.json', Buffer.from(text)), ...options });
  };
  const stale = [[txn([write]), txn([['r', 0, null]])]];
  const result = check({ params: { id: 0 }, data: stale });
  assert.deepEqual(verdicts(result, 'read-atomic', 'strict-serializable'), ['violated', 'not-applicable']);
  assert.deepEqual(JSON.parse(result.recorded.core.file.text), [[txn([write]), txn([read(null)])]]);
  assert.deepEqual(verdicts(check(stale, { sessions: false }), 'serializable'), ['holds']);
  const dirty = check([[], [txn([write], false)], [txn([read(1)])]]);
  assert.deepEqual(verdicts(dirty, 'read-uncommitted', 'read-committed'), ['holds', 'violated']);
  assert.equal(dirty.recorded.aborted, 1);
  assert.match(said(check([[{ events: [write] }]])), /^3:3 Expected a transaction/);
  assert.match(said(check([[txn([{ Read: { variable: 0 } }])]])), /^5:5 Expected an event/);
});

test('a file in pieces gives what its bytes give, and is never asked for whole', () => {
  const op = (type, value) => `{:type :${type} :process 0 :note "é😀" :value [${value}]}\n`;
  const writes = Array.from({ length: 12000 }, (_, i) => op('invoke', `[:w :x ${i}]`) + op('ok', `[:w :x ${i}]`));
  const good = writes.join('') + op('invoke', '[:r :x nil]') + op('ok', '[:r :x 5]');
  for (const text of [good, `${good} {:note "é" :type :odd}`]) {
    const bytes = Buffer.from(text);
    let longest = 0;
    const read = (into, offset) => {
      longest = Math.max(longest, into.length);
      bytes.copy(into, 0, offset);
    };
    const options = { format: 'jepsen-edn', only: ['strict-serializable'] };
    const result = lab.check({ length: bytes.length, read }, options);
    assert.deepEqual(result, lab.check(text, options));
    assert.ok(longest < bytes.length / 4);
    if (result.ok) assert.equal(result.recorded.core.transactions.at(-1).steps[0].line, 24002);
    else assert.deepEqual([result.diagnostics[0].from, result.diagnostics[0].column], [good.length + 1, 2]);
  }
  const failing = {
    length: 100,
    read(_, offset) {
      if (offset > 0 || ++failing.reads > 1) throw new RangeError('gone');
    },
    reads: 0,
  };
  assert.throws(() => lab.check(failing, { format: 'plume' }), /gone/);
});

/** Operations on a register, one after another, each by a process of its own. */
const inTurn = (...ops) => log(...ops.flatMap((op, process) => [`${process} :invoke ${op}`, `${process} :ok ${op}`]));
const coreNames = ({ recorded }) => recorded.core.transactions.map(({ name }) => name);

test('a stale read is shown with the write that it missed, and not with a later write of its value', () => {
  for (const later of [[':write 0'], [':write 0', ':write 3', ':write 0']]) {
    const stale = checkLog(inTurn(':write 0', ':write 1', ':write 0', ':write 2', ':read 0', ...later));
    assert.deepEqual(coreNames(stale), ['T6', 'T8', 'T10']);
    assert.equal(stale.properties['strict-serializable'].verified, true);
    assert.equal(said(stale), '');
  }
});

test('a core’s read of nil, or of a value that is only written later, gets a notice', () => {
  assert.match(said(checkLog(inTurn(':write 1', ':read nil'))), /^4:1 This read of nil .*Knossos/);
  assert.equal(said(checkLog(inTurn(':write 1', ':cas [nil 2]'))), '');
  const early = [':read 0', ':write 0', ':write 0'];
  assert.match(said(checkLog(inTurn(...early))), /^2:1 .*If they start as 0, .*--initial 0/);
  assert.deepEqual(verdicts(checkLog(inTurn(...early), { initial: 0 }), 'strict-serializable'), ['holds']);
});

test('jepsen.log is recognised and read, whichever way its prefix ends', () => {
  const stamp = '2024-05-01 10:00:00,000{GMT}\tINFO\t';
  const opening = [`${stamp}[jepsen test runner] jepsen.core: Running test:`, '{:concurrency 5,', ' :name "a"}'];
  for (const prefix of [
    `${stamp}[jepsen worker 0] jepsen.util: `,
    `${stamp}[jepsen worker 0] jepsen.util: [ 25 ] `,
    'INFO [2024-05-01 10:00:00] jepsen worker 0 - jepsen.util ',
  ]) {
    const ops = inTurn(':write 1', ':write 2', ':read 1').replace(/^(?=.)/gm, prefix);
    const text = log(...opening, `${ops}${stamp}[jepsen node n1] my.db: tearing down`);
    assert.equal(formatOf('jepsen.log', Buffer.from(text)), 'jepsen-log');
    const result = checkLog(text);
    assert.deepEqual([result.transactionCount, result.headline.title], [3, 'Not linearizable']);
    assert.match(said(result), /^1:1 .* first of 4\.$/);
    assert.match(said(checkLog(text.replace(':ok', ':okay'))), /^5:1 Expected an operation/);
  }
});
