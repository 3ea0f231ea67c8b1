// Update and intention locks, hierarchies, the waits-for graph and the table of requests.
import assert from 'node:assert/strict';
import { loadLab } from '../support/calls.mjs';
import { golden, noticed, test } from '../support/golden.mjs';
import { admits, covers, joined, manageLocks } from '../support/lock-manager.mjs';
import { seeded } from '../support/random.mjs';
import { interleave } from '../support/schedules.mjs';

const lab = await loadLab();
const rounds = Number(process.env.CLASSROOM_ROUNDS ?? 1);
const policies = ['detection', 'wait-die', 'wound-wait', 'no-wait'];
const modes = ['IS', 'IX', 'S', 'SIX', 'U', 'X'];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));
const normalized = (text) => lab.check(text, { only: ['serial'] }).normalized;

const tree = 'contains D: R, Q\ncontains R: a, b\ncontains Q: e\n';
const parents = { R: 'D', Q: 'D', a: 'R', b: 'R', e: 'Q' };
const leaves = { D: 'abe', R: 'ab', Q: 'e', a: 'a', b: 'b', e: 'e' };

/** Two to five transactions that commit, as commands for the plain lock manager. */
function randomCommands(random, verbs, items, steps = 5) {
  const pick = (list) => list[random(list.length)];
  const programs = times(2 + random(4), (txn) => [
    ...times(1 + random(steps), () => `${pick(verbs)},T${txn},${pick(items)}`),
    `c,T${txn}`,
  ]);
  const words = interleave(programs, 5, random).split(' ');
  return words.map((word) => word.split(',')).map(([verb, txn, item]) => ({ verb, txn, item }));
}
const spelled = ({ verb, txn, item }) =>
  `${modes.includes(verb) ? `lock-${verb}` : verb}${txn[1]}${item ? `(${item})` : ''}`;
const textOf = (commands) => commands.map(spelled).join(' ');

/** The edges of the waits-for graph once all that an arrival sets off is done. T9's arrival after each marks that. */
const waitsOf = ({ trace }) =>
  trace
    .filter(({ txn, kind }) => txn === 'T9' && kind === 'read')
    .map(({ waitsFor }) => (waitsFor?.edges ?? []).map(({ from, to }) => `${from} ${to}`).sort());

function holdAgainstManager(seed, verbs, items, preamble = '') {
  const random = seeded(seed);
  const met = new Set();
  for (let round = 0; round < 30 * rounds; round++) {
    const commands = randomCommands(random, verbs, items);
    const text = preamble + commands.map((command) => `${spelled(command)} r9(z)`).join(' ');
    for (const policy of policies) {
      const run = lab.run(text, { protocol: `2pl ${policy}` });
      const aborted = Object.keys(run.transactions).filter((txn) => run.transactions[txn].outcome === 'aborted');
      const { waiters, ...expected } = manageLocks(commands, policy, preamble ? parents : {});
      assert.deepEqual(
        { requests: run.requests, aborted, waits: waitsOf(run) },
        expected,
        `${policy}: ${textOf(commands)}`,
      );
      assert.deepEqual(expected.waits.at(-1), []);
      for (const request of run.requests) met.add(request);
    }
  }
  assert.equal(met.size, 4);
}

test('S and X requests wait, deadlock, die and wound as a plain lock manager has it', () =>
  holdAgainstManager(5, [...'SSXXu'], 'pqr'));
test('so do requests in every mode', () => holdAgainstManager(6, [...modes, 'IS', 'IS', 'IX', 'S', 'u'], 'ppq'));
test('so do accesses and requests in a hierarchy', () =>
  holdAgainstManager(7, [...modes, ...'rrrrrwwww'], 'DRRQaabbe', tree));

test('a conversion that overtakes a waiter is judged by age too, or the two would wait for ever', () => {
  const reasons = (policy, starts) => {
    const text = `${starts} IS1(R) IX3(R) X2(q) S2(R) IX1(R) X1(q) c3 c1 c2 r9(z)`;
    const { T1, T2 } = lab.run(text, { protocol: `2pl ${policy}` }).transactions;
    return [T1.reason, T2.reason];
  };
  assert.deepEqual(reasons('wait-die', 'b1 b2 b3'), [undefined, 'wait-die']);
  assert.deepEqual(reasons('wound-wait', 'b3 b2 b1'), ['wounded', undefined]);
  assert.deepEqual(reasons('detection', 'b1 b2 b3'), ['deadlock', undefined]);
});

test('the modes are spelled as S and X are, and their plain form reads back', () => {
  for (const [text, plain] of [
    ['IS1(R) ix_2(R) SIX3[R]', 'isl1(R) ixl2(R) sixl3(R)'],
    ['T1:IX(R); lock-IS(Q); SIX-lock(P); lock-U(a); update_lock(b)', 'ixl1(R) isl1(Q) sixl1(P) ul1(a) ul1(b)'],
    ['ul1(x) xl1(x) ul1(x) ul1(x)', 'ul1(x) wl1(x) u1(x) ul1(x)'],
    ['sl1(x) lock-U1(x)', 'rl1(x) ulock1(x)'],
    ['T1: lock U; unlock U', 'wl1(U) u1(U)'],
    ['| T1 | T2 |\n| IX(R) | |\n| | SIX(R) |', 'ixl1(R) sixl2(R)'],
    ['CONTAINS R: t1 t2\nw1(t1) w2(t2)', 'contains R: t1, t2\nconvention suffix item\nw1(t1) w2(t2)'],
    [
      'contains R: a\ncontains D: R, Q\ncontains R: b\nr1(D)',
      'contains D: R\ncontains R: a\ncontains D: Q\ncontains R: b\nr1(D)',
    ],
  ]) {
    assert.equal(normalized(text), plain);
    assert.deepEqual(normalized(plain).split('\n').sort(), plain.split('\n').sort());
  }
  noticed(lab.check('IX1(R) X1(a) w1(a)'), 1, 'contains');
});

test('an access to a whole is one to each item in it, under every protocol', () => {
  const random = seeded(8);
  const variants = ['strict', 'basic', 'conservative'].flatMap((each) =>
    policies.map((policy) => `2pl ${each} ${policy}`),
  );
  const rows = lab.compare(`${tree}r1(R)`).rows.filter(({ error }) => !error);
  const protocols = [...rows.map(({ protocol }) => protocol), ...variants];
  for (let round = 0; round < 2 * protocols.length * rounds; round++) {
    const commands = randomCommands(random, ['r', 'r', 'w', 'update'], 'DRRQaabbe', 3);
    const text = tree + textOf(commands);
    const flat = commands.flatMap((each) =>
      each.item ? [...leaves[each.item]].map((item) => ({ ...each, item })) : each,
    );
    const verdicts = (each) =>
      Object.values(lab.check(each, { only: ['csr', 'vsr', 'strict'] }).properties).map(({ verdict }) => verdict);
    assert.deepEqual(verdicts(text), verdicts(textOf(flat)), text);
    const protocol = protocols[round % protocols.length];
    const { order, check, transactions } = lab.run(text, { protocol });
    if (order?.length) assert.equal(check.certificate.verdict, 'holds', `${protocol}: ${text}`);
    if (protocol.startsWith('2pl'))
      assert.equal(order.length, Object.values(transactions).filter(({ reason }) => !reason).length);
  }
  assert.equal(lab.run('contains R: a, b\ninit a = 1, b = 2\nr1(R) w1(a = a + b)').finalValues.a, 3);
});

test('exploring a hierarchy counts the same with states merged', () => {
  const random = seeded(9);
  for (let round = 0; round < 8 * rounds; round++) {
    const commands = randomCommands(random, round % 2 ? 'rw' : [...modes, ...'rrrwww'], 'RRaab', 2);
    const text = tree + textOf(commands.filter(({ txn }) => txn < 'T4'));
    const protocol = `2pl ${['', 'strict', 'basic', 'conservative'][random(4)]} ${policies[random(3)]}`;
    const counts = (merge) =>
      lab
        .explore(text, { protocol, merge, anomalies: false })
        .outcomes.map(({ count, verdict, aborted }) => `${count} ${verdict} ${aborted}`);
    assert.deepEqual(counts(true).sort(), counts(false).sort(), `${protocol}: ${text}`);
  }
});

test('knowing which requests cannot wait changes no count', () => {
  const random = seeded(10);
  for (let round = 0; round < 24 * rounds; round++) {
    const commands = randomCommands(random, [...modes, ...'rrrwww'], round % 3 ? 'Raabb' : 'ab', 2);
    const text = (round % 3 ? tree : '') + textOf(commands.filter(({ txn }) => txn < 'T4'));
    const protocol = `2pl ${round % 2 ? 'strict' : ''} ${policies[random(3)]} ${random(4) ? '' : 'retry'}`;
    const counts = (merge) => lab.explore(text, { protocol, merge }).outcomes.map(({ count }) => count);
    assert.deepEqual(counts(true), counts(false), `${protocol}: ${text}`);
  }
});

test('the order of queued steps that may wait in a hierarchy keeps states apart', () => {
  // T2 and T3 differ only in their values, so each writes last in half of the interleavings.
  const text = 'contains R: a, b\nw1(a) c1 w4(b) c4 r2(a) r2(b) w2(e=2) c2 r3(a) r3(b) w3(e=3) c3';
  const { outcomes, interleavings } = lab.explore(text, { protocol: '2pl' });
  assert.deepEqual(
    outcomes.map(({ count }) => count),
    [interleavings / 2, interleavings / 2],
  );
});

test('intention locks that block nobody add no states to explore', () => {
  const text = 'r1(a) w1(b) w1(a) c1 w2(a) r2(b) c2 r3(b) w3(a) w3(b) c3';
  const [flat, nested] = [text, tree + text].map((each) => lab.explore(each, { protocol: '2pl' }).states);
  assert.ok(nested <= flat, `${nested} states, against ${flat}`);
});

test('strict and basic locking release a part before its whole', () => {
  const { trace } = lab.run(`${tree}r1(a) w2(D) c2 c1`, { protocol: '2pl strict' });
  assert.match(trace[0].text, /done with a.*done with R.*done with D/);
  assert.deepEqual(lab.run(`${tree}w1(a) r2(D) c2 c1`, { protocol: '2pl strict' }).waited, [1]);
});

/** The rules for typed locks, straight from docs/verdicts.md. */
function brokenRules(commands) {
  let locks = [];
  const broken = new Set();
  const held = (txn, item) => locks.find((lock) => lock.txn === txn && lock.item === item)?.mode;
  const isCovered = (txn, item, mode) => item && (covers(held(txn, item), mode) || isCovered(txn, parents[item], mode));
  for (const { txn, verb, item } of commands) {
    const before = held(txn, item);
    if ('rw'.includes(verb)) {
      if (![...leaves[item]].every((leaf) => isCovered(txn, leaf, verb === 'r' ? 'S' : 'X'))) broken.add('well-formed');
      continue;
    }
    if (verb === 'u' && !before) broken.add('well-formed');
    locks = locks.filter((lock) => lock.txn !== txn || (verb !== 'c' && lock.item !== item));
    if (modes.includes(verb)) {
      const mode = joined(before, verb);
      if (mode !== before && locks.some((lock) => lock.item === item && !admits(lock.mode, mode))) broken.add('legal');
      locks.push({ txn, item, mode });
    }
    const lacksIntention = ({ txn, item, mode }) =>
      parents[item] && !covers(held(txn, parents[item]), /^I?S$/.test(mode) ? 'IS' : 'IX');
    if (locks.some(lacksIntention)) broken.add('granularity');
  }
  return broken;
}

test('typed locks are judged by the rules of multiple granularity', () => {
  const random = seeded(10);
  const met = new Set();
  for (let round = 0; round < 150 * rounds; round++) {
    const commands = randomCommands(random, [...modes, 'IX', 'IX', 'IS', 'u', 'r', 'w'], 'DDDDRRa', 4).filter(
      ({ txn }) => txn < 'T3',
    );
    const all = [...commands, { verb: 'S', txn: 'T8', item: 'D' }, { verb: 'r', txn: 'T8', item: 'e' }];
    const broken = brokenRules(all);
    for (const { id, verdict } of lab.check(tree + textOf(all), { only: ['csr'] }).lockRules) {
      if (!['well-formed', 'legal', 'granularity'].includes(id)) continue;
      assert.equal(verdict, broken.has(id) ? 'violated' : 'holds', `${id}: ${textOf(all)}`);
      met.add(`${id} ${verdict}`);
    }
  }
  assert.equal(met.size, 6);
  for (const steps of ['IS1(D) IX1(R)', 'IX1(D) X1(R) u1(D) u1(R)', 'IS1(D) IS1(R) r1(a)', 'IS1(D) S1(R) r1(a)']) {
    const report = lab.check(tree + steps);
    golden(steps, report.lockRules[0].reason, report.lockRules.at(-1).reason);
  }
  assert.equal(lab.check('wl1(x) w1(x)').lockRules.length, 5);
});

test('a deadlock’s event has the graph with its cycle, and the next has the graph without the victim', () => {
  const text = 'w1(x) w2(y) w3(z) w1(y) w2(z) w3(x) c1 c2 c3';
  for (const protocol of ['2pl', 'si first-updater', 'ssi', 'postgres', 'mysql']) {
    const { trace } = lab.run(text, { protocol });
    const at = trace.findIndex(({ reason }) => reason === 'deadlock');
    const { cycle, edges } = trace[at].waitsFor;
    assert.deepEqual(cycle.toSorted(), ['T1', 'T2', 'T3'], protocol);
    assert.deepEqual(
      edges.map(({ from, to, item }) => `${from} ${to} ${item}`).sort(),
      ['T1 T2 y', 'T2 T3 z', 'T3 T1 x'],
      protocol,
    );
    assert.ok(!trace[at + 1].waitsFor?.edges.some(({ from, to }) => [from, to].includes(trace[at].txn)), protocol);
  }
});

test('the table of requests has the locks after each', () => {
  const run = lab.run('contains R: a, b\nr1(R) w1(a) r2(b) w2(b) c1 c2', { protocol: '2pl' });
  assert.deepEqual(run.requestTable.columns, ['Request', 'Result', 'R', 'a', 'b']);
  assert.deepEqual(run.requestTable.rows, [
    ['r1(R)', 'granted', 'S: T1', '', ''],
    ['w1(a)', 'granted', 'SIX: T1', 'X: T1', ''],
    ['r2(b)', 'granted', 'IS: T2; SIX: T1', 'X: T1', 'S: T2'],
    ['w2(b)', 'blocked by T1', 'IS: T2; SIX: T1; waiting: T2 (IX)', 'X: T1', 'S: T2'],
    ['c1', 'commits', 'IX: T2', '', 'S: T2'],
    ['w2(b)', 'granted', 'IX: T2', '', 'X: T2'],
    ['c2', 'commits', '', '', ''],
  ]);
  golden(run, ...run.trace.map(({ text }) => text));
});

const ruleOf = (report, wanted) => report.lockRules.find(({ id }) => id === wanted)?.verdict;
const anybodyWaits = (text) =>
  lab.run(text, { protocol: '2pl' }).trace.some(({ kind, reason }) => kind === 'wait' || reason === 'deadlock');

test('an unlock of one mode leaves the others, in a check and in a run', () => {
  for (const [text, isLegal] of [
    ['ul1(x) wl1(x) w1(x) wu1(x) rl2(x) r2(x) ru1(x) c1 c2', false],
    ['ul1(x) wl1(x) w1(x) wu1(x) rl2(x) r2(x) c1 c2', true],
    ['contains R: a, b\nrl1(R) r1(R) ixl1(R) wl1(a) w1(a) ru1(R) ixl2(R) wl2(b) w2(b) c2 c1', true],
    ['contains R: a, b\nrl1(R) r1(R) ixl1(R) wl1(a) w1(a) ru1(R) rl2(R) r2(b) c2 c1', false],
  ]) {
    assert.equal(ruleOf(lab.check(text), 'legal'), isLegal ? 'holds' : 'violated', text);
    assert.equal(anybodyWaits(text), !isLegal, text);
  }
  // The IX lock that the write takes by itself stays.
  const { requestTable } = lab.run('contains R: a, b\nrl1(R) w1(a) ru1(R) c1', { protocol: '2pl' });
  assert.equal(requestTable.rows[2][2], 'IX: T1');
});

test('typed locks are legal exactly if nobody waits in their run', () => {
  const random = seeded(11);
  const pick = (list) => list[random(list.length)];
  const met = { holds: 0, violated: 0 };
  for (let round = 0; round < 400 * rounds; round++) {
    const hasTree = round % 2 === 1;
    const programs = times(2, (txn) => {
      const lock = () => `lock-${pick(['IS', 'IX', 'S', ...modes])}${txn}(R)`;
      const unlock = () => `${pick(['ru', 'ru', 'wu', 'wu', 'u'])}${txn}(R)`;
      const row = () => `ixl${txn}(R) ${pick(['rl', 'wl', 'ulock'])}${txn}(a) r${txn}(a) u${txn}(a)`.split(' ');
      const phase = () => [...times(1 + random(3), lock), ...times(random(3), unlock)];
      return [...phase(), ...(hasTree && random(2) ? row() : []), ...(random(2) ? phase() : []), `c${txn}`];
    });
    // T2 runs somewhere within T1, so that it meets what each unlock leaves.
    const steps = programs[0].toSpliced(random(programs[0].length), 0, ...programs[1]).join(' ');
    const text = `${hasTree ? 'contains R: a\n' : ''}${steps} rl8(z) r8(z) c8`;
    const report = lab.check(text, { only: ['csr'] });
    if (ruleOf(report, 'granularity') === 'violated') continue;
    const verdict = ruleOf(report, 'legal');
    assert.equal(anybodyWaits(text), verdict === 'violated', text);
    met[verdict]++;
  }
  assert.ok(met.holds > 40 && met.violated > 40, JSON.stringify(met));
});

test('ul is an unlock while any part of a lock is held', () => {
  for (const [steps, last] of [
    ['rl1(x) wl1(x) r1(x) ru1(x) w1(x)', 'u1(x)'],
    ['rl1(x) wl1(x) w1(x) wu1(x)', 'u1(x)'],
    ['wl1(x) w1(x) ru1(x)', 'u1(x)'],
    ['wl1(x) w1(x) wu1(x)', 'ul1(x)'],
    ['rl1(x) wl1(x) w1(x) wu1(x) ru1(x)', 'ul1(x)'],
  ])
    assert.equal(normalized(`${steps} ul1(x)`), `${steps} ${last}`);
  assert.equal(anybodyWaits('rl1(x) wl1(x) r1(x) ru1(x) w1(x) ul1(x) wl2(x) w2(x) c1 c2'), false);
});

test('a write of a whole makes a version of each item in it', () => {
  const check = (steps) => lab.check(`contains D: R\ncontains R: a, b\n${steps}`);
  const sources = (steps) => check(steps).steps.flatMap(({ source }) => source ?? []);
  assert.deepEqual(sources('w1(D) w3(a) r2(a@1) c1 c2 c3'), ['T1']);
  assert.deepEqual(sources('T2: r(a)\nT1: w(R)\nvf(a, t2) = t1'), ['T1']);
  assert.equal(check('w1(R) w2(a) c1 c2 [a@2 << a@1]').properties.serializable.verdict, 'holds');
  assert.equal(check('w1(R) w2(a) w2(b) c1 c2 [a@2 << a@1, b@1 << b@2]').properties.serializable.verdict, 'violated');
  for (const [steps, words] of [
    ['w1(R) w2(R) [R@2 << R@1]', /R contains other items/],
    ['w1(R) w3(z) r2(z@1)', /never writes z/],
    ['T2: r(a) r(b)\nT1: w(R)\nvf(a, t2) = t1', /whose b/],
    ['T2: r(a) r(R)\nT1: w(a) w(b)\nvf(a, t2) = t1', /one by one/],
  ])
    assert.match(check(steps).diagnostics[0].message, words);
});

test('“contains” and the words for a validation may still start a label or a table’s title', () => {
  const table = '| T1 | T2 |\n| r(x) | |\n| | w(x) |';
  for (const title of [
    'Contains a cycle',
    'contains no cycle',
    'Contain the damage',
    'Contains',
    'V1',
    'V2 of the schedule',
  ])
    assert.equal(normalized(`${title}\n${table}`), 'r1(x) w2(x)', title);
  for (const label of ['contains:', 'Contains:\n', 'V1 fixed:', 'Validate this:'])
    assert.equal(lab.check(`${label} r1(x) w2(x)`).stepCount, 2, label);
  assert.equal(normalized('r1(x)\nv1 T2: r(x)'), 'r1(x) v1 r2(x)');
  assert.match(lab.check('contains R a, b\nr1(a)').diagnostics[0].message, /contains R: a, b/);
});

test('a long transaction in a hierarchy is within the limit on work', () => {
  const steps = (verb) => times(16_000, (item) => `${verb}1(x${item})`).join(' ');
  for (const protocol of ['2pl strict', '2pl basic']) {
    const run = lab.run(`contains R: a, b\n${steps('w')} ${steps('r')} ${steps('r')} c1`, { protocol });
    assert.equal(run.transactions?.T1.outcome, 'committed', run.diagnostics?.[0]?.message);
  }
  const { trace } = lab.run(`${tree}r1(a) r1(e) r1(a) c1`, { protocol: '2pl strict' });
  assert.match(trace[2].text, /done with a.*done with R.*done with D/);
});

test('the waits-for graph is whole up to 40 transactions, and says when it is not', () => {
  const lastOf = (count) => {
    const text = `${times(count, (txn) => `w${txn}(x)`).join(' ')} c1`;
    const { trace, requestTable } = lab.run(text, { protocol: '2pl' });
    return { ...trace[count - 1].waitsFor, result: requestTable.rows[count - 1][1] };
  };
  const whole = lastOf(40);
  assert.deepEqual([whole.nodes.length, whole.edges.length, whole.truncated], [40, (40 * 39) / 2, undefined]);
  assert.match(whole.result, /^blocked by T39/);
  const part = lastOf(60);
  assert.deepEqual([part.edges.length, part.truncated], [1560, true]);
  assert.equal(part.edges.filter(({ from }) => from === 'T60').length, 59);
  assert.match(part.result, /^blocked by T59/);
});
