// What the command line computes and prints for recorded histories.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { loadLab } from '../support/calls.mjs';
import { scratchFolder, serialab, withoutFolders } from '../support/command-line.mjs';

const lab = await loadLab();
const { file } = scratchFolder();
const skew = [
  '0 :invoke :txn [[:r :x nil] [:w :y 1]]',
  '1 :invoke :txn [[:r :y nil] [:w :x 1]]',
  '0 :ok :txn [[:r :x nil] [:w :y 1]]',
  '1 :ok :txn [[:r :y nil] [:w :x 1]]\n',
].join('\n');
const history = file('history.txt', skew);
const levelsIn = ({ stdout }) => [...stdout.matchAll(/^ {2}([a-z-]+) +(yes|no) /gm)].map(([, level]) => level);

test('--require takes Elle’s names, and judges a history at those levels alone unless more is shown', () => {
  const required = serialab(['check', history, '--require', ':strong-serializable,PL-SI']);
  assert.equal(required.status, 1);
  assert.deepEqual(levelsIn(required), ['snapshot-isolation', 'strict-serializable']);
  assert.match(required.stdout, /^Write skew.*\n {2}T\d reads key/m);
  const verbose = serialab(['check', history, '--require', 'PL-SI', '--verbose']);
  assert.deepEqual([verbose.status, levelsIn(verbose).length], [0, 12]);
  const other = serialab(['check', history, '--require', 'strong-snapshot-isolation']);
  assert.equal(other.status, 2);
  assert.match(other.stderr, /does not check .* implied by strict-serializable/);
});

test('several files end with a line for each', () => {
  const files = [history, file('one.log', '0 :ok :write 1\n'), file('cut.edn', '{:type')];
  const summary = (...args) =>
    withoutFolders(serialab(['check', ...files, ...args]).stdout)
      .split('\nSummary\n')[1]
      .trimEnd()
      .split('\n')
      .map((line) => line.trim().replace(/ +/g, ' '));
  assert.deepEqual(summary(), [
    'history.txt serializable violated, snapshot-isolation holds',
    'one.log strong-session-serializable holds',
    'cut.edn refused',
  ]);
  assert.deepEqual(summary('--require', 'linearizable').slice(0, 2), [
    'history.txt strict-serializable violated',
    'one.log strict-serializable not applicable',
  ]);
  assert.equal(
    summary('--only', 'serializable', '--require', 'read-committed')[0],
    'history.txt serializable violated, read-committed holds',
  );
});

test('each verdict is told once, and before the next level is searched', () => {
  const events = [];
  const { properties } = lab.check(skew, {
    format: 'jepsen-log',
    onVerdict: (found) => events.push(found),
    onProgress: () => events.push('search'),
  });
  const told = events.filter((event) => event !== 'search');
  assert.equal(told.length, 12);
  assert.deepEqual(
    Object.fromEntries(told.map(({ level, verdict, verified }) => [level, [verdict, verified]])),
    Object.fromEntries(
      Object.entries(properties).map(([level, { verdict, verified }]) => [level, [verdict, verified]]),
    ),
  );
  assert.ok(events.indexOf(told[0]) < events.lastIndexOf('search'));
});

test('a long file is read in pieces, with early verdicts, and with its lines in cores and errors', () => {
  const padding = `; ${'é'.repeat(100)}\n`.repeat(20_000);
  const text = padding + skew.replace(/^(\d) (\S+) :txn (.*)$/gm, '{:process $1 :type $2 :value $3}');
  const checked = serialab(['check', file('long.edn', text), '--require', 'serializable']);
  assert.match(checked.stderr, /^So far: serializable +no\n$/);
  assert.match(checked.stdout, /T3 +line 20003 +\[:r :x nil\]/);
  const refused = serialab(['check', file('long.edn', `${text} {:type :odd}`)]);
  assert.match(refused.stderr, /long\.edn:20005:2: error: .*\n {3}\{:type :odd\}\n {3}\^/);
});

test('a verdict that is found at once is printed while the next search is still busy', async () => {
  // In place of a long search, the main thread waits for the end of its input.
  const stall = `const { prototype } = require('node:worker_threads').Worker;
    const { postMessage } = prototype;
    prototype.postMessage = function (message) {
      postMessage.call(this, message);
      require('node:fs').readFileSync(0);
    };`;
  const main = fileURLToPath(new URL('../../wasm/dist/cli/main.js', import.meta.url));
  const padded = file('padded.txt', skew + '\n'.repeat(1000));
  const child = spawn(process.execPath, ['--require', file('stall.cjs', stall), main, 'check', padded], {
    timeout: 60_000,
  });
  let errors = '';
  child.stderr.on('data', (piece) => {
    errors += piece;
    child.stdin.end();
  });
  assert.deepEqual(await once(child, 'close'), [0, null]);
  assert.equal(errors.match(/^So far: strict-serializable +no$/gm)?.length, 1, errors);
  assert.equal(errors.match(/^So far: /gm).length, 12, errors);
});

test('render draws the cycle of a violation', () => {
  const { stdout } = serialab(['render', history, '--figure', 'graph', '--to', 'graphviz']);
  assert.equal(stdout.match(/->/g).length, 2);
  assert.match(stdout, /T3.*T4/s);
});

test('render gives the history’s verdict, and names a transaction that is not in the file', () => {
  const early = file('early.txt', '0 :invoke :read nil\n0 :ok :read 1\n1 :invoke :write 1\n1 :ok :write 1\n');
  for (const figure of [[], ['--figure', 'timeline'], ['--figure', 'graph']]) {
    const { stdout } = serialab(['render', early, '--to', 'html', ...figure]);
    assert.match(stdout, /class="violated">Not linearizable \(violates strict-serializable\)/);
    assert.match(stdout, /T2 ends before T4 begins/);
    assert.match(stdout, /T5 is not in the file/);
    assert.doesNotMatch(stdout, /Not serializable|No cycle/);
  }
});

const inTurn = (...ops) => ops.map((op, process) => `${process} :invoke ${op}\n${process} :ok ${op}\n`).join('');

test('a timeline has an arrow from a read to the write that replaces its source', () => {
  const arrowsIn = (text) =>
    serialab(['render', '-', '--to', 'markdown', '--figure', 'timeline'], text)
      .stdout.match(/These steps make the cycle: (.*)\./)?.[1]
      .replace(/`| \(step \d+\)/g, '')
      .split('; ')
      .sort();
  const lost = inTurn(':txn [[:w :x 1]]', ':txn [[:r :x 1] [:w :x 2]]', ':txn [[:r :x 1] [:w :x 3]]');
  assert.deepEqual(arrowsIn(lost), ['r4(x) → w6(x)', 'r6(x) → w4(x)']);
  assert.deepEqual(arrowsIn(inTurn(':write 1', ':write 2', ':read 1')), ['r6(x) → w4(x)']);
  assert.deepEqual(arrowsIn('w1(x) w1(y) c1 r2(x) r3(y) w2(y) w3(x) c2 c3'), ['r2(x) → w3(x)', 'r3(y) → w2(y)']);
});

test('--initial counts in a check, its saved core and a figure, and is refused with a schedule', () => {
  const stale = file('stale.txt', inTurn(':read 0', ':cas [0 1]', ':read 0'));
  const core = file('core.edn', '');
  const { stdout } = serialab(['check', stale, '--initial', '0', '--core', core, '--force']);
  assert.match(stdout, /Every key starts as 0\./);
  assert.match(stdout, /^T6, on line 6, cannot be linearized:\n {2}2 :ok :read 0$/m);
  assert.match(stdout, /strict-serializable +no +That is, not linearizable\./);
  assert.match(stdout, /strong-session-serializable +yes +That is, sequentially consistent\./);
  assert.match(stdout.replace(/\s+/g, ' '), /Check it with the same --initial\./);
  assert.match(readFileSync(core, 'utf8'), /^; Every key starts as 0\.\n/);
  assert.match(serialab(['check', '-', '--initial', '0'], readFileSync(core)).stdout, /^Not linearizable$/m);
  assert.match(serialab(['render', stale, '--initial', '0', '--to', 'markdown']).stdout, /Not linearizable/);
  assert.doesNotMatch(serialab(['check', history]).stdout, /lineariz|sequentially/);
  for (const command of [['check'], ['render', '--to', 'svg']]) {
    const { status, stderr } = serialab([...command, '-e', 'r1(x)', '--initial', '0']);
    assert.deepEqual([status, /--initial applies to a recorded history/.test(stderr)], [2, true]);
  }
});

test('an empty input, and what only Elle and elle-cli have, are refused with advice', () => {
  for (const [args, advice] of [
    [['-'], /^standard input: error: It is empty/],
    [[file('blank.edn', '\ufeff \r\n'), '--initial', '0'], /It is empty/],
    [[history, '--require', ':update-atomic'], /update-atomic\. It is implied by snapshot-isolation/],
    [[history, '--consistency-models', 'serializable,PL-2'], /Give --require serializable,PL-2/],
    [[history, '-m', 'list-append', '-c', 'serializable'], /--require serializable.* --model .*Leave it out/],
  ]) {
    const { status, stderr } = serialab(['check', ...args], '');
    assert.equal(status, 2);
    assert.match(stderr, advice);
  }
});
