// npm run bench -- histories [--txns N]
//   [--folder DIR [--only ID] [--match REGEX] [--peer COMMAND [--prepare COMMAND] [--limit SECONDS]]]
//   [--logs DIR [--logs-peer COMMAND]]
//
// Times whole processes, reading included. In --peer and --prepare, {file} is the history and {prepared} is a scratch
// file: --prepare converts the one to the other, and is not timed. --logs-peer checks all the logs in one process.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { formatOf, isGzip } from 'serialab';
import { ednText, plumeText, simulate } from '../support/histories.mjs';
import { seeded } from '../support/random.mjs';
import { registerRun } from '../support/registers.mjs';
import { writeJepsenRun } from './support/jepsen.mjs';
import { accepted, against, cpuTime, ms, printRow } from './support/measure.mjs';
import { checkCommand, leastTimed, peakMegabytes, quoted, timed } from './support/processes.mjs';

const verdicts = { 0: 'holds', 1: 'violated', 3: 'unknown' };
const times = (ratio) => `× ${ratio.toFixed(1)}`;
const atLeast = (figure, least) => `target ${least}: ${figure >= least ? 'met' : 'MISSED'}`;

const isUndecided = (stdout) => /^ {2}\S.* {2}unknown/m.test(stdout);

function ours(file, level) {
  const { status, time } = leastTimed(checkCommand(file, '--only', level, '--require', level));
  if (!verdicts[status]) throw new Error(`${file} was refused.`);
  return { verdict: verdicts[status], time };
}

/** The command with no options, so every level is judged. */
function jepsenRuns(scratch, txns) {
  const file = join(scratch, 'run.edn');
  function measure(name, shape, target) {
    writeJepsenRun(file, shape);
    const { status, stdout, time } = leastTimed(checkCommand(file));
    if (status !== 0 || !/^ {2}snapshot-isolation +(yes|unknown)/m.test(stdout)) throw new Error(`${name}: ${stdout}`);
    const words = leastTimed(`wc -w ${quoted(file)}`).time;
    const remark = isUndecided(stdout) ? 'UNKNOWN' : target ? against(time / words, target) : '';
    printRow(`${name}, ${shape.txns.toLocaleString('en')}`, ms(time), ms(words), times(time / words), remark);
    return time;
  }
  printRow('Jepsen runs under snapshot isolation', 'Serialab', 'wc -w', 'ratio');
  measure('Lists, 50 clients', { txns, clients: 50, lists: true }, 4);
  const [peak, size] = [peakMegabytes(file), Math.round(statSync(file).size / 1e6)];
  printRow(
    '  its peak memory, beside the file',
    `${peak} MB`,
    `${size} MB`,
    times(peak / size),
    against(peak / size, 3),
  );
  measure('Registers, 200 clients', { txns: Math.round(txns / 10), clients: 200 });
  measure('Registers, 200 clients', { txns, clients: 200 }, 10);
  const few = { txns: Math.round(0.03 * txns), clients: 50 };
  const [narrow, wide] = [
    measure('Registers, 50 clients', few),
    measure('The same without sessions', { ...few, sessions: false }),
  ];
  printRow('  beside the one with sessions', ms(wide), ms(narrow), times(wide / narrow));
  console.log();
}

/** The command with no options again, on reads, writes and compare-and-sets of one register. */
function registerRuns(scratch, count) {
  const file = join(scratch, 'register.edn');
  printRow(`One register, ${count.toLocaleString('en')} operations`, 'Serialab', 'wc -w', 'ratio');
  for (const [name, shape] of [
    ['Linearizable', {}],
    ['Reads lag', { lag: 20 }],
    ['Reads go back in time', { lag: count, forgets: true }],
  ]) {
    writeFileSync(file, registerRun(seeded(1), { count, clients: 10, values: 5, ...shape }));
    const { stdout, time } = leastTimed(checkCommand(file));
    const words = leastTimed(`wc -w ${quoted(file)}`).time;
    printRow(name, ms(time), ms(words), times(time / words), isUndecided(stdout) ? 'UNKNOWN' : '');
  }
  console.log();
}

/** Many short histories of one register, in one process. */
function registerLogs(lab, { logs, 'logs-peer': peer }) {
  const files = readdirSync(logs)
    .map((name) => join(logs, name))
    .filter((file) => statSync(file).size > 0);
  const { status, time } = leastTimed(checkCommand(...files, '--require', 'linearizable'));
  if (status > 1) throw new Error('Some log is refused or undecided.');
  const loaded = files.reduce((sum, file) => sum + loadedTime(lab, file, 'strict-serializable'), 0);
  const other = peer && leastTimed(peer);
  if (other?.status > 1) throw new Error('The peer of the logs failed.');
  printRow('\nLinearizability'.padEnd(45), 'when loaded', 'Serialab', ...(other ? ['peer', 'ratio'] : []));
  const compared = other ? [ms(other.time), times(other.time / time), atLeast(other.time / time, 2)] : [];
  printRow(`${files.length} logs`, ms(loaded), ms(time), ...compared);
}

function generated(lab, scratch) {
  const saved = (name, text) => {
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
  };
  const large = simulate(lab, { txns: 100_000 });
  const histories = [large.slice(0, 10_000), large];
  printRow('Simulated, 24 sessions', '10,000 txns', '100,000', 'growth', 'peak');
  for (const [name, extension, write, level] of [
    ['Plume, serializable', 'txt', plumeText, 'serializable'],
    ['Plume, causal', 'txt', plumeText, 'causal'],
    ['Plume, 50 values, serializable', 'txt', (history) => plumeText(history, { values: 50 }), 'serializable'],
    ['EDN, serializable', 'edn', ednText, 'serializable'],
    ['EDN, strict-serializable', 'edn', ednText, 'strict-serializable'],
  ]) {
    const files = histories.map((history, i) => saved(`${i}.${extension}`, write(history)));
    const [few, many] = files.map((file) => ours(file, level));
    if (few.verdict !== 'holds' || many.verdict !== 'holds')
      throw new Error(`${name}: ${few.verdict}, ${many.verdict}`);
    const [growth, peak] = [many.time / few.time, peakMegabytes(files[1], '--only', level)];
    printRow(
      name,
      ms(few.time),
      ms(many.time),
      `× ${growth.toFixed(1)}`,
      `${peak} MB`,
      `${against(growth, 15)}, ${against(peak, 300)}`,
    );
  }
  printRow('\nSimulated, 10,000 transactions'.padEnd(45), 'verdict', 'time');
  const skewed = saved('skewed.txt', plumeText(simulate(lab, { txns: 10_000, protocol: 'si' })));
  for (const [name, file, level] of [
    ['Under si, serializable', skewed, 'serializable'],
    ['Under si, snapshot-isolation', skewed, 'snapshot-isolation'],
    [
      'Shuffled without sessions, serializable',
      saved('wide.txt', plumeText(histories[0], { sessions: false })),
      'serializable',
    ],
  ]) {
    const { verdict, time } = ours(file, level);
    printRow(name, verdict, ms(time));
  }
}

/** Through the API, in a module that is already loaded. */
function loadedTime(lab, file, level) {
  const packed = readFileSync(file);
  const bytes = isGzip(packed) ? gunzipSync(packed) : packed;
  return cpuTime(() => accepted(lab.check(bytes, { format: formatOf(file, bytes), only: [level], orders: false })), 3);
}

function beside(lab, files, scratch, { only, peer, prepare, limit }) {
  printRow(`\n${only}`.padEnd(45), 'verdict', 'when loaded', 'Serialab', ...(peer ? ['peer', 'ratio'] : []));
  const ratios = [];
  for (const file of files) {
    const filled = (command) =>
      command.replaceAll('{file}', quoted(file)).replaceAll('{prepared}', quoted(join(scratch, 'prepared')));
    const { verdict, time } = ours(file, only);
    const row = [basename(file).slice(0, 44), verdict, ms(loadedTime(lab, file, only)), ms(time)];
    if (peer) {
      const other = prepare && timed(filled(prepare)).status !== 0 ? undefined : timed(filled(peer), Number(limit));
      const isCut = other?.time >= 950 * Number(limit);
      const hasRun = isCut || other?.status <= 1;
      if (hasRun) ratios.push(other.time / time);
      row.push(
        ...(hasRun
          ? [`${isCut ? '> ' : ''}${(other.time / 1000).toFixed(2)} s`, `× ${ratios.at(-1).toFixed(1)}`]
          : ['failed']),
      );
    }
    printRow(...row);
  }
  if (ratios.length === 0) return;
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  const least = Math.min(...ratios);
  console.log(`Geometric mean ${times(mean)}, ${atLeast(mean, 100)}; least ${times(least)}, ${atLeast(least, 10)}`);
}

export default function ({ lab, args }) {
  const text = (fallback) => ({ type: 'string', ...(fallback && { default: fallback }) });
  const options = {
    folder: text(),
    match: text('.'),
    only: text('serializable'),
    peer: text(),
    prepare: text(),
    limit: text('60'),
    logs: text(),
    'logs-peer': text(),
    txns: text('1000000'),
  };
  const { values } = parseArgs({ args, options });
  const scratch = mkdtempSync(join(tmpdir(), 'serialab-'));
  try {
    if (Number(values.txns) > 0) {
      jepsenRuns(scratch, Number(values.txns));
      registerRuns(scratch, Math.round(0.1 * Number(values.txns)));
      generated(lab, scratch);
    }
    if (values.logs) registerLogs(lab, values);
    if (!values.folder) return;
    const names = readdirSync(values.folder).filter(
      (name) => /\.(txt|plume|edn|json|log)(\.gz)?$/.test(name) && name.match(values.match),
    );
    beside(
      lab,
      names.sort().map((name) => join(values.folder, name)),
      scratch,
      values,
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
