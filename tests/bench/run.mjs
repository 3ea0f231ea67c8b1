import { randomSchedule } from '../support/schedules.mjs';
import { accepted, cpuTime, ms, printGrowth, printRow } from './support/measure.mjs';

export default function ({ lab }) {
  const small = randomSchedule({ txns: 4, items: 3 });
  const time = (call) => ms(cpuTime(() => accepted(call()), 50));
  printRow(
    '4 transactions, 20 steps: run under ssn',
    time(() => lab.run(small, { protocol: 'ssn' })),
  );
  printRow(
    '4 transactions, 20 steps: compare all',
    time(() => lab.compare(small)),
  );

  printRow('\nRun and check, 4 at a time on 100 items'.padEnd(45), '1,000 txns', '10,000');
  for (const { id } of lab.catalog().protocols) {
    printGrowth(
      id,
      1000,
      (txns) => randomSchedule({ txns, items: 100 }),
      (text) => lab.run(text, { protocol: id }),
      15,
    );
  }
}
