// Merged exploration against plain enumeration, whose rate is measured on a part of the interleavings and extrapolated.
import { load } from 'serialab';
import { repeated } from '../support/schedules.mjs';
import { conflicting } from '../support/workloads.mjs';
import { accepted, against, cpuTime, ms, printGrowth, printRow } from './support/measure.mjs';

const protocols = ['2pl', 'mvto', 'ssn', 'aria', 'snapchain', 'si'];
const seeds = Array.from({ length: 10 }, (_, i) => i + 1);
const baselineBudget = 150_000;
const leastRatio = 200;
const mostMegabytes = 256;

/** The core's memory never shrinks, so that of a fresh core is the peak of the calls made on it. */
async function freshCore() {
  const memories = [];
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const result = await instantiate(...args);
    memories.push(...Object.values(result.instance.exports).filter((each) => each instanceof WebAssembly.Memory));
    return result;
  };
  const lab = await load().finally(() => Object.assign(WebAssembly, { instantiate }));
  return { lab, megabytes: () => Math.round(memories[0].buffer.byteLength / 2 ** 20) };
}

function timed(lab, text, options) {
  let result;
  const time = cpuTime(() => (result = accepted(lab.explore(text, options))), 1);
  return { ...result, time };
}

function merged(lab, text, options) {
  const result = timed(lab, text, options);
  if (!result.complete) throw new Error(`Not finished: ${text}`);
  return result;
}

/** The baseline decides the property alone, while the merged run also finds each outcome's anomalies. */
function ratio(lab, text, protocol) {
  const fast = merged(lab, text, { protocol });
  const slow = timed(lab, text, { protocol, merge: false, anomalies: false, budget: baselineBudget });
  return { ...fast, ratio: ((slow.time / slow.covered.interleavings) * fast.interleavings) / fast.time };
}

const most = (results, field) => Math.max(...results.map((result) => result[field]));

function printTemplates(lab) {
  printRow('\nverify, at the default bound'.padEnd(45), 'built in', 'template', 'ratio');
  for (const { protocol, text } of lab.catalog().templates) {
    // Snapshot isolation fails the usual test at once.
    const property = protocol === 'si' ? 'snapshot-isolation' : undefined;
    const [builtIn, own] = [{ protocol }, { text }].map((which) =>
      cpuTime(() => accepted(lab.verify({ ...which, property })), 1),
    );
    printRow(protocol, ms(builtIn), ms(own), `× ${(own / builtIn).toFixed(1)}`, against(own / builtIn, 5));
  }
}

/** The same transactions with what a textbook adds to them. */
function printFeatures(lab) {
  const scanning = (text) => `contains R: x, y, z\n${text.replace(/r(\d)\(\w\)/, 'r$1(R)')}`;
  const features = [
    ['a hierarchy, with one scan', '2pl', scanning],
    ['an update lock before each read', '2pl', (text) => text.replace(/r(\d\(\w\))/g, 'ulock$1 $&')],
    ['a hierarchy, under basic', '2pl basic', scanning],
    ['start marks', 'mvto', (text) => `b1 b2 b3 b4 ${text}`],
    ['validation steps', 'occ', (text) => text.replace(/c(\d)/g, 'v$1 $&')],
  ];
  printRow('\nFour transactions, worst of 3'.padEnd(45), 'states', 'time', 'against plain');
  for (const [name, protocol, add] of features) {
    const texts = seeds.slice(0, 3).map((seed) => conflicting({ txns: 4, seed }));
    const [plain, added] = [texts, texts.map(add)].map((some) => some.map((text) => merged(lab, text, { protocol })));
    const time = most(added, 'time');
    printRow(name, most(added, 'states'), ms(time), `× ${(time / most(plain, 'time')).toFixed(1)}`);
  }
}

/** Each call at a size, and at ten times that size. */
function printLargerCalls(lab) {
  const same = (size) => size;
  const grow = (name, size, call) => printGrowth(name, size, same, call, 15);
  const long = (steps) =>
    [1, 2, 3, 4].map((txn) => repeated(steps, (i) => `r${txn}(k${i}x) w${txn}(k${i}x)`)).join(' ');
  printRow('\nAt a size and at ten times it'.padEnd(45), 'usual', 'ten times');
  grow('explore, out of budget: 100,000 units', 100_000, (budget) =>
    lab.explore(long(20), { protocol: '2pl', budget }),
  );
  grow('explore, out of budget: 48 steps', 6, (steps) => lab.explore(long(steps), { protocol: '2pl', budget: 20_000 }));
  grow('verify, out of budget: 100,000 units', 100_000, (budget) => lab.verify({ protocol: 'ssi', steps: 3, budget }));
  grow('rates: 200 transactions', 200, (transactions) => lab.rates({ transactions }));
  grow('rates: 20 clients', 20, (concurrency) => lab.rates({ concurrency }));
  grow('rates: 3 steps', 3, (steps) => lab.rates({ steps, transactions: 200 }));
  grow('generate: 5 exercises', 5, (count) => lab.generate('vsr and not csr, 2pl waits', { count }));
  grow('generate: 100 exercises', 100, (count) => lab.generate('who waits? is there a deadlock?', { count }));
}

export default async function ({ args }) {
  printRow('63,063,000 interleavings, worst of 10', 'states', 'time', 'memory', 'against enumeration');
  for (const protocol of args.length > 0 ? args : protocols) {
    const { lab, megabytes } = await freshCore();
    ratio(lab, conflicting({ txns: 3, seed: 1 }), protocol);
    const results = seeds.map((seed) => ratio(lab, conflicting({ txns: 4, seed }), protocol));
    const worst = Math.min(...results.map((result) => result.ratio));
    const met = `target ${leastRatio}: ${worst >= leastRatio ? 'met' : 'MISSED'}; ${against(megabytes(), mostMegabytes)}`;
    printRow(
      protocol,
      most(results, 'states'),
      ms(most(results, 'time')),
      `${megabytes()} MB`,
      `× ${Math.floor(worst)}`,
      met,
    );
  }

  printRow('\nFive transactions, no protocol, worst of 10'.padEnd(45), 'states', 'time', 'memory', 'with anomalies');
  for (const property of args.length > 0 ? [] : ['csr', 'serializable']) {
    const { lab, megabytes } = await freshCore();
    const results = seeds.map((seed) => merged(lab, conflicting({ txns: 5, seed }), { protocol: 'none', property }));
    const detailed = `${results.filter((result) => result.hasAnomalies).length} of 10`;
    printRow(
      property,
      most(results, 'states'),
      ms(most(results, 'time')),
      `${megabytes()} MB`,
      detailed,
      against(megabytes(), mostMegabytes),
    );
  }

  printRow('\nverify, at the default bound'.padEnd(45), 'programs', 'time');
  const { lab } = await freshCore();
  for (const protocol of args.length > 0 ? args : protocols.slice(0, -1)) {
    let result;
    const time = cpuTime(() => (result = accepted(lab.verify({ protocol }))), 1);
    printRow(protocol, result.programs, ms(time));
  }
  if (args.length > 0) return;
  printFeatures(lab);
  printTemplates(lab);
  printLargerCalls(lab);
}
