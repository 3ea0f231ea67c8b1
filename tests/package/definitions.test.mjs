// The language of protocol definitions, and the calls that take one.
import assert from 'node:assert/strict';
import { loadLab } from '../support/calls.mjs';
import { golden, noticed, refused, test } from '../support/golden.mjs';
import { repeated } from '../support/schedules.mjs';
import { defining, templateOf } from '../support/templates.mjs';

const lab = await loadLab();
const endsOf = ({ transactions }) => Object.values(transactions).map(({ outcome, reason }) => reason ?? outcome);
const historyOf = ({ check }) => check.steps.map(({ text }) => text).join(' ');

test('values are what the manual says', () => {
  const expected = {
    '7 / 2 - max(1, 2, 3) * min(4, infinity)': '-9',
    'infinity - 1 = infinity': 'true',
    'count(x.versions)': '3',
    'newest(x).writer': 'T3',
    'writer of newest committed version of x': 'T1',
    'writer(oldest version of x)': 'init',
    'newest version w of x where w.commit_time > 1 and w.committed': 'none',
    'replaced(newest(x)).writer.commit_time': '1',
    'first(active transactions)': 'T2',
    'last(active transactions - me)': 'T3',
    'count({t in active transactions where x in t.write_set})': '1',
    'exists v in reads where v.item is not x': 'true',
    'count(committed transactions union me intersect active transactions)': '2',
    'x not in will_write and x in will_read and not exclusive': 'true',
    'timestamp * 100 + snapshot * 10 + commits': '211',
    'count(write set)': '0',
  };
  for (const [expression, value] of Object.entries(expected)) {
    const text = defining(`on read x: if reads is not empty: note "<{${expression}}>"`);
    const run = lab.run(`${text}w1(x) c1 r2(y) w3(x) r2(x) c3 c2`);
    assert.ok(run.ok, `${expression}: ${run.diagnostics[0]?.message}`);
    assert.equal(/<(.*)>/.exec(run.trace.map(({ text }) => text).join())?.[1], value, expression);
  }
});

test('handlers run in their order, and a read of one’s own write has none', () => {
  const events = ['begin', 'access x', 'read x', 'write x', 'commit', 'abort', 'end'];
  const text = defining(
    'the protocol has log = 0',
    ...events.map((event, i) => `on ${event}: log := log * 10 + ${i + 1}`),
  );
  const logOf = (steps) =>
    lab
      .run(text + steps)
      .trace.at(-1)
      .tables.at(-1).rows[0][1];
  assert.equal(logOf('r1(x) w1(x) r1(x) c1'), '12324257');
  assert.equal(logOf('w1(x) a1'), '12467');
});

test('a definition gives the same run however it is laid out', () => {
  const plain = templateOf(lab, 'tictoc');
  const steps = 'r1(x) r2(y) w2(x) c2 w1(y) c1';
  const variants = [
    plain.replaceAll('\n', '\r\n'),
    plain.replaceAll('  ', '\t'),
    plain.replaceAll('  ', '\u00a0\u00a0'),
    plain.replaceAll(':=', '←').replaceAll('infinity', '∞').replaceAll(' in ', ' ∈ ').replaceAll(' and ', ' ∧ '),
    plain.replace(/"(.*)"/g, '“$1”'),
    `\uFEFF\`\`\`text\n${plain.replace(/^/gm, '    ')}\n\`\`\`\n`,
  ];
  const { trace } = lab.run(plain + steps);
  for (const text of [...variants.map((text) => text + steps), `${steps}\n${plain}`])
    assert.deepEqual(
      lab.run(text).trace?.map(({ text }) => text),
      trace.map(({ text }) => text),
      text,
    );
});

test('each event names the line that decided it, and the tables have the fields', () => {
  const text = `# é😀\n${templateOf(lab, 'to')}r1(y) r2(x) w1(x) c2`;
  const run = lab.run(text);
  const { decidedBy, tables } = run.trace.find(({ kind }) => kind === 'abort');
  assert.equal(text.slice(decidedBy.from, decidedBy.to), 'abort as write-too-late "{x} was read at timestamp {x.rts}"');
  assert.equal(text.split('\n')[decidedBy.line - 1].trim(), decidedBy.text);
  assert.deepEqual(tables[0].columns, ['Item', 'rts']);
  assert.deepEqual(Object.fromEntries(tables[0].rows), { x: '2', y: '1' });
  golden(run, ...run.trace.map(({ text }) => text));
});

test('a long line is quoted from where it decides', () => {
  const rule = `on write x: if ${'1 = 1 and '.repeat(20)}2 = 2: abort as vetoed`;
  const { decidedBy } = lab.run(`${defining(rule)}w1(x) c1`).trace.find(({ kind }) => kind === 'abort');
  assert.equal(decidedBy.text, '…abort as vetoed');
});

const owning = ['each item has owner = none', 'on end: for x in touched: if x.owner = me: x.owner := none'];

test('a wait ends when its condition holds, and a deadlock aborts whoever closes it', () => {
  for (const wait of ['wait until x.owner is none', 'for t in active transactions: wait until x.owner is none']) {
    const text = defining(...owning, 'on access x:', '  if x.owner = me: return', `  ${wait}`, '  x.owner := me');
    assert.equal(historyOf(lab.run(`${text}w1(x) r2(x) c2 c1`)), 'w1(x) c1 r2(x) c2');
    assert.deepEqual(endsOf(lab.run(`${text}w1(x) w2(y) w1(y) w2(x) c1 c2`)), ['committed', 'deadlock']);
  }
});

test('a handler can abort another transaction, and the scheduler takes its readers along', () => {
  const text = defining('on write x: for t in active transactions - me where x in t.write_set: abort t as wounded');
  assert.deepEqual(endsOf(lab.run(`${text}w1(x) r2(x) w3(x) c1 c2 c3`)), ['wounded', 'cascade', 'committed']);
});

test('pairs give a partial order, and equal keys leave transactions unordered', () => {
  const verdictOf = (...lines) => lab.run(`${defining(...lines)}w1(x) c1 r2(x) c2 r3(y) c3`).check.certificate.verdict;
  assert.equal(verdictOf('on commit: for v in reads: order v.writer before me'), 'holds');
  assert.equal(verdictOf('on commit: for v in writes: order v.writer before me'), 'violated');
  assert.equal(verdictOf('order by 1'), 'violated');
  assert.equal(verdictOf('order by 1, commit time'), 'holds');
  assert.equal(verdictOf('order by commit time descending'), 'violated');
});

test('compare, explore and rates take a definition', () => {
  const text = templateOf(lab, 'silo');
  const steps = 'r1(x) r2(y) w1(y) w2(x) c1 c2';
  const rows = Object.fromEntries(lab.compare(text + steps).rows.map((row) => [row.protocol, row]));
  assert.deepEqual(
    rows['my-silo'].aborted.map(({ txn }) => txn),
    ['T2'],
  );
  const counts = ({ outcomes }) => outcomes.map(({ count }) => count);
  assert.deepEqual(counts(lab.explore(text + steps)), counts(lab.explore(steps, { protocol: 'silo' })));
  const [own, builtIn] = lab.rates({ text, protocols: ['silo'], transactions: 50 }).series;
  assert.deepEqual([own.protocol, own.points], ['my-silo', builtIn.points]);
});

test('a text that is changed keeps its definition', () => {
  const definition = templateOf(lab, 'occ');
  const text = `${definition}R₁[x] W₂[x]`;
  for (const changed of [
    lab.outline(text).plain,
    lab.moveStep(text, { from: 0, to: 1 }).text,
    lab.explore(text).outcomes[0].witness,
  ])
    assert.ok(changed.includes(definition.trimEnd()), changed);
  assert.equal(lab.outline(lab.withChoice(text, { word: 'retry' }).text).protocol, 'my-occ retry');
  noticed(lab.run(`protocol si\n${definition}r1(x) c1`), 1, 'si');
});

test('an outline has the names of a definition, up to its first error', () => {
  const { definition } = lab.outline(
    defining('each item has readers = {}', 'on read y:', '  let v = newest(y)', '  v.'),
  );
  assert.deepEqual(definition.names, [
    { name: 'readers', of: 'item', holds: 'set' },
    { name: 'y', of: 'variable', holds: 'item' },
    { name: 'v', of: 'variable', holds: 'version' },
  ]);
  assert.equal(lab.outline('define protocol unended\n  on read y:\n    y.').definition.names[0].holds, 'item');
});

test('a fault while running names its line and the schedule so far', () => {
  for (const [fault, ...mentions] of [
    ['on read x: return newest(first(will_write))', 'another item'],
    ['on read x: return successor(newest(x))', 'none'],
    ['on read x: if false: return newest(x)', 'return'],
    ['on read x: if first(x.s).active: abort', 'none'],
    ['on read x: x.n := 1 / x.n', 'zero'],
    ['on read x: x.n := 4000000000 * 4000000000 * 4000000000'],
    ['on read x: abort newest(x).writer', 'committed'],
    ['on read x: order me before init', 'initial'],
  ]) {
    const text = `${defining('each item has n = 0, s = {}', fault)}w1(x) c1 r2(x) w2(y) c2`;
    assert.equal(refused(lab.run(text), 'w1(x) c1 r2(x)', ...mentions).line, 3);
  }
  assert.equal(refused(lab.verify({ text: defining('on read x: return own(x)') }), 'r1(x)').line, 2);
});

test('merging states hides no fault, even in a field that nobody reads', () => {
  const text = defining(
    'writes are buffered',
    'each item has last = none, age = 0',
    'on read x: x.last := me',
    'on write x: x.last := none',
    'on commit: if commits = 1: for x in write set: x.age := x.last.timestamp',
  );
  for (const merge of [true, false]) assert.equal(lab.explore(`${text}w1(x) c1 r2(x) c2`, { merge }).ok, false);
});

test('one that begins to wait can end the wait of another', () => {
  const text = defining(
    'on write x: wait until exists t in active transactions - me where t.waiting',
    'on commit: wait for {t in active transactions where t.timestamp > timestamp}',
  );
  assert.deepEqual(endsOf(lab.run(`${text}r1(x) w2(x) c1 c2`)).includes('committed'), true);
});

test('no definition runs for ever or fills the memory', () => {
  const loops = repeated(12, (i) => `for t${i} in active transactions:`);
  const crowd = repeated(30, (i) => `r${i}(x)`);
  assert.equal(
    refused(lab.run(defining('the protocol has n = 0', `on read x: ${loops} n += 1`) + crowd), 'work').line,
    3,
  );
  refused(lab.run(defining(`on read x: ${loops} order t1 before t2`) + crowd));
  refused(lab.run(`${defining('on commit: abort')}protocol mine retry\nr1(x) c1`), 'never end');
  refused(lab.check(defining(`on commit: if ${'('.repeat(200)}true${')'.repeat(200)}: abort`)), '100');
  refused(lab.check(defining('on commit:', ...Array(5000).fill('  note "again"'))), '50');
  for (let turn = 0; turn < 5; turn++)
    assert.equal(
      lab.check(defining(`on commit: let a = ${`${'- '.repeat(98)}(`.repeat(98)}1${')'.repeat(98)}`)).ok,
      false,
    );
  const silo = templateOf(lab, 'silo');
  const slow = silo.replace('  on read x:', `  on begin: ${loops} let n = 1\n  on read x:`);
  const verdictOf = (text) => lab.verify({ text, transactions: 2, budget: 50_000 }).verdict;
  assert.deepEqual([silo, slow].map(verdictOf), ['holds', 'unknown']);
  assert.equal(lab.check('r1(x) w2(x)').properties.csr.verdict, 'holds');
});
