// `npm run bench run` takes each protocol once. `run all` takes every option, with and without retries, `run features`
// only lock modes, marks and templates, and other words name the protocols to take.
import { randomSchedule } from '../support/schedules.mjs';
import { shapes } from '../support/workloads.mjs';
import { lockShapes, markShapes } from './support/feature-shapes.mjs';
import { accepted, cpuTime, ms, printGrowth, printRow } from './support/measure.mjs';

const usual = 1000;
const mostGrowth = 15;
const worstListed = 12;
const oneOfEach = [
  '2pl',
  '2pl wound-wait retry',
  'to retry',
  'mvto',
  'tictoc',
  'si',
  'ssi',
  'ssn',
  'aria',
  'snapchain',
];
const engines = ['postgres serializable', 'mysql', 'mysql serializable'];

/** A refusal has grown without bound. */
function growth(name, [small, large], call) {
  let result;
  const times = [cpuTime(() => call(small), 2), cpuTime(() => (result = call(large)), 1)];
  return { name, times, ratio: result.ok ? times[1] / times[0] : Infinity };
}

function printWorst(title, rows) {
  console.log(`\n${title}`);
  rows.sort((a, b) => b.ratio - a.ratio);
  for (const { name, times, ratio } of rows.slice(0, worstListed)) {
    const cells = [...times.map(ms), ratio === Infinity ? 'refused' : `× ${ratio.toFixed(1)}`];
    console.log(`${cells.map((cell) => cell.padEnd(10)).join(' ')} ${name}`);
  }
  const steep = rows.filter(({ ratio }) => ratio > mostGrowth).length;
  const median = rows[rows.length >> 1].ratio.toFixed(1);
  console.log(`Of ${rows.length}, ${steep} grow more than ${mostGrowth} times. The median is × ${median}.`);
}

/** Each shape at a size and at ten times it, for each name. */
const grown = (some, size, names, call) =>
  Object.entries(some).flatMap(([shape, make]) => {
    const texts = [size, 10 * size].map(make);
    return names.map((name) => growth(`${name}: ${shape}`, texts, (text) => call(text, { protocol: name })));
  });

function printFeatures(lab) {
  const checkOrRun = (text, options) => (options.protocol === 'check' ? lab.check(text) : lab.run(text, options));
  const locking = ['check', '2pl', '2pl strict wound-wait', '2pl basic wait-die retry', '2pl conservative'];
  printWorst('Lock modes and hierarchies, at sizes 300 and 3,000', grown(lockShapes, 300, locking, checkOrRun));
  const marked = ['check', '2pl wait-die', 'to commit-bit', 'occ', 'occ forward', 'ssn', 'postgres'];
  printWorst('Marks and validation steps, at sizes 300 and 3,000', grown(markShapes, 300, marked, checkOrRun));
  const templates = new Map(lab.catalog().templates.map(({ protocol, text }) => [protocol, text]));
  const own = grown(shapes, 300, [...templates.keys()], (text, { protocol }) =>
    lab.run(templates.get(protocol) + text),
  );
  printWorst('Templates, at sizes 300 and 3,000', own);
}

export default function ({ lab, args }) {
  if (args[0] === 'features') return printFeatures(lab);
  const small = randomSchedule({ txns: 4, items: 3 });
  for (const [name, call] of Object.entries({
    'run under ssn': () => lab.run(small, { protocol: 'ssn' }),
    'compare all': () => lab.compare(small),
    sql: () => lab.sql(small),
  })) {
    printRow(`4 transactions, 20 steps: ${name}`, ms(cpuTime(() => accepted(call()), 50)));
  }

  printRow('\nRun and check, 4 at a time on 100 items'.padEnd(45), '1,000 txns', '10,000');
  for (const { id } of lab.catalog().protocols) {
    printGrowth(id, usual, shapes['random, 4 at a time'], (text) => lab.run(text, { protocol: id }), mostGrowth);
  }

  const every = lab.compare('r1(x)').rows.flatMap(({ protocol }) => [protocol, `${protocol} retry`]);
  const protocols = args[0] === 'all' ? every : args.length > 0 ? args : [...oneOfEach, ...engines];
  printWorst('run at sizes 1,000 and 10,000, the steepest first', grown(shapes, usual, protocols, lab.run));
  if (args.length > 0) return;
  printWorst(
    'compare at sizes 100 and 1,000',
    grown(shapes, 100, ['compare'], (text) => lab.compare(text)),
  );
  // A script takes 60 predicates.
  const scripts = grown(shapes, 300, engines, lab.sql).filter(({ name }) => !name.endsWith('many predicates'));
  printWorst('sql at sizes 300 and 3,000', scripts);
  printFeatures(lab);
}
