// What a violating core keeps of its file's own words.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadLab } from '../support/calls.mjs';

const lab = await loadLab();
const coreOf = (lines, format = 'jepsen-edn') => lab.check(lines.join('\n'), { format }).recorded.core;
const quotesOf = (core) => core.transactions.flatMap(({ steps }) => steps.map(({ text }) => text));

test('a long map is quoted by the entries that say which operation it is', () => {
  const [node, note] = ['n1.'.repeat(20), 'no answer '.repeat(9)];
  const edn = `{:index 3, :node "${node}", :type :ok, :f :cas,\n :value [1 2], :process 4, :time 5, :note "${note}"}`;
  assert.deepEqual(quotesOf(coreOf([edn])), ['{…, :type :ok, :f :cas, :value [1 2], :process 4, …}']);
  const json = JSON.stringify({ node, type: 'ok', f: 'read', key: 7, value: 1, note }, null, 2);
  assert.deepEqual(quotesOf(coreOf([json], 'jepsen-json')), [
    '{…, "type": "ok", "f": "read", "key": 7, "value": 1, …}',
  ]);
});

test('long lists are quoted where they disagree', () => {
  const list = Array.from({ length: 200 }, (_, i) => i + 1000);
  const txn = (steps) => `{:type :ok :value [${steps}]}`;
  const reads = [list, list.with(90, 9)].map((seen) => txn(`[:r :x [${seen.join(' ')}]]`));
  const quotes = quotesOf(coreOf([...[...list, 9].map((value) => txn(`[:append :x ${value}]`)), ...reads]));
  assert.equal(quotes.length, 2);
  assert.match(quotes[0], /^\[:r :x \[1000 .* … .* 1089 1090 1091 .* … .* 1199\]\]$/);
  assert.match(quotes[1], /^\[:r :x \[1000 .* … .* 1089 9 1091 .* … .* 1199\]\]$/);
});

test('no cut splits a character', () => {
  for (const lead of ['', 'a', 'ab', 'abc']) {
    const word = lead + '😀'.repeat(60) + lead;
    const quoted = JSON.stringify(coreOf([`{:type :ok :value [[:r "${word}" "${word}"]]}`]).anomaly);
    const refused = lab.check(`{:type :ok :${word} [[:w :x 1]]}`, { format: 'jepsen-edn' }).diagnostics[0].message;
    for (const text of [quoted, refused]) {
      assert.match(text, /😀 ?…/);
      assert.doesNotMatch(text, /\ufffd/);
    }
  }
});

test('a saved core keeps the names of processes and sessions', () => {
  const op = (process, type, steps) => ['invoke', type].map((each) => `${process} :${each} :txn [${steps}]`);
  const processesIn = (...ops) => {
    const { text } = coreOf([...op(3, 'ok', '[:w :z 1]'), ...ops.flat()], 'jepsen-log').file;
    assert.ok(lab.check(text, { format: 'jepsen-edn' }).recorded.core, text);
    return [...text.matchAll(/:type :(ok|fail|info), :process (\S+),/g)].map(([, type, name]) => `${name} ${type}`);
  };
  assert.deepEqual(processesIn(op(71, 'ok', '[:w :x 1]'), op(':b', 'ok', '[:r :x nil]')), ['71 ok', ':b ok']);
  assert.deepEqual(processesIn(op(40, 'fail', '[:w :x 1]'), op(40, 'ok', '[:r :x 1]')), ['40 ok', '40 fail']);
  const fractured = op(8, 'ok', '[:r :x 1] [:r :y nil]');
  assert.deepEqual(processesIn(op(9, 'info', '[:w :x 1] [:w :y 1]'), fractured), ['9 info', '8 ok']);
  assert.equal(coreOf(['w(1,1,7,1)', 'r(1,0,7,2)'], 'plume').file.text, 'w(1,1,7,1)\nr(1,0,7,2)\n');
  assert.equal(coreOf(['r(1,1,0,0)', 'w(1,1,12,-1)'], 'plume').file.text, 'r(1,1,0,0)\nw(1,1,12,-1)\n');
});
