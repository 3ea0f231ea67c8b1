// Every command as a user runs it, from the start of the process to its end.
import { spawnSync } from 'node:child_process';
import { plumeText, simulate } from '../support/histories.mjs';
import { randomSchedule, repeated } from '../support/schedules.mjs';
import { against, ms, printRow } from './support/measure.mjs';

function leastTime(args, input, repeats) {
  const times = Array.from({ length: repeats }, () => {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { input, maxBuffer: 2 ** 30 });
    if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
    return performance.now() - start;
  });
  return Math.min(...times);
}

const usual = (steps) => randomSchedule({ txns: steps / 5, items: Math.ceil(steps / 20), seed: 7 });
const waiters = (steps) => `${repeated(steps / 2, (i) => `w${i}(x=${i})`)} ${repeated(steps / 2, (i) => `c${i}`)}`;
const longTransaction = (steps) => `${repeated(steps, (i) => `${'rw'[i % 2]}1(k${i >> 1}x)`)} r2(k1x) c1 c2`;

export default function ({ lab }) {
  const history = (steps) => plumeText(simulate(lab, { txns: steps / 8 }));
  const template = lab.catalog().templates.find(({ protocol }) => protocol === 'ssn').text;
  const render = (words) => (steps) => [['render', '-', ...words.split(' ')], usual(steps)];
  const sheet = (words) => (count) => [
    ['generate', 'is it csr? who waits?', ...`--count ${count} ${words}`.split(' ')],
  ];
  /** A title, the usual size, and for each size the command's words and input. */
  const commands = [
    ['check', 60, (steps) => [['check', '-'], usual(steps)]],
    ['check, every proof', 2000, (steps) => [['check', '-', '-v'], usual(steps)]],
    ['check, one hot item, JSON', 2000, (steps) => [['check', '-', '--json'], waiters(steps)]],
    ['check, one long transaction', 2000, (steps) => [['check', '-'], longTransaction(steps)]],
    ['check, a recorded history', 80_000, (steps) => [['check', '-', '--only', 'serializable'], history(steps)]],
    ['run', 20, (steps) => [['run', '-', '--protocol', 'ssn'], usual(steps)]],
    ['run, waiters, with tables', 2000, (steps) => [['run', '-', '--protocol', '2pl', '-v'], waiters(steps)]],
    ['run, a template', 200, (steps) => [['run', '-'], template + usual(steps)]],
    ['compare', 200, (steps) => [['compare', '-'], usual(steps)]],
    ['sql, waiters', 1000, (steps) => [['sql', '-', '--protocol', 'mysql'], waiters(steps)]],
    ['explore, one long transaction', 10, (steps) => [['explore', '-', '--protocol', 'si'], longTransaction(steps)]],
    ['rates', 500, (count) => [['rates', '--transactions', String(count)]]],
    ['generate', 2, (count) => [['generate', 'vsr and not csr', '--count', String(count)]]],
    ['generate, an HTML sheet', 100, sheet('--to html')],
    ['generate, a LaTeX key', 100, sheet('--to latex --key')],
    ['generate, a Moodle quiz with solutions', 100, sheet('--to moodle --key')],
    ['render, a timeline as SVG', 45, render('--to svg')],
    ['render, a timeline as PNG', 45, render('--to png')],
    ['render, requests as TikZ', 15, render('--to tikz --figure requests --protocol 2pl')],
    ['render, a report of a run', 30, render('--to html --protocol mvto')],
    ['link', 2000, (steps) => [['link', '-', '--base', 'https://example.org/'], usual(steps)]],
  ];

  const bare = leastTime(['-e', '0'], '', 9);
  printRow('Node, doing nothing', ms(bare));
  printRow('', 'size', 'time', '× bare Node', 'ten times', 'growth');
  for (const [title, size, make] of commands) {
    const [small, large] = [size, 10 * size]
      .map(make)
      .map(([words, input], i) => leastTime(['wasm/dist/cli/main.js', ...words], input, i ? 2 : 5));
    const growth = large / small;
    printRow(
      title,
      size,
      ms(small),
      (small / bare).toFixed(1),
      ms(large),
      `× ${growth.toFixed(1)}`,
      against(growth, 15),
    );
  }
}
