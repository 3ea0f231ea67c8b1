// Schedules of a size n for lock modes, hierarchies, marks and validation steps. The work that each asks for is in
// proportion to n.
import { randomSchedule, repeated } from '../../support/schedules.mjs';

/** Each part for 1, 2… n, and then the next part. */
const phases = (n, ...parts) => parts.map((part) => repeated(n, part)).join(' ');
const row = (i) => `k${i}x`;
const list = (n, name) => repeated(n, name).replaceAll(' ', ', ');
const table = (n) => `contains R: ${list(n, row)}\n`;
const commit = (i) => `c${i}`;

export const lockShapes = {
  'update locks, serial': (n) => repeated(n, (i) => `ulock${i}(x) r${i}(x) xl${i}(x) w${i}(x) c${i}`),
  'update locks in a queue': (n) =>
    phases(
      n,
      (i) => `ulock${i}(x)`,
      (i) => `r${i}(x) xl${i}(x) w${i}(x) c${i}`,
    ),
  'readers, then update locks': (n) =>
    phases(
      n,
      (i) => `sl${i}(x) r${i}(x)`,
      (i) => `ulock${i}(x)`,
      commit,
    ),
  'a row each, all at once': (n) => table(n) + phases(n, (i) => `r${i}(${row(i)}) w${i}(${row(i)})`, commit),
  'typed intention locks': (n) => table(n) + phases(n, (i) => `ix${i}(R) xl${i}(${row(i)}) w${i}(${row(i)})`, commit),
  'intention locks that convert': (n) =>
    table(n) +
    phases(
      n,
      (i) => `r${i}(${row(i)})`,
      (i) => `w${i}(${row(i)})`,
      commit,
    ),
  'scans among writers of rows': (n) =>
    table(8) + phases(n, (i) => (i % 2 ? `r${i}(R)` : `w${i}(${row((i % 8) + 1)})`), commit),
  'a scan behind writers of rows': (n) =>
    `${table(n)}${phases(n, (i) => `w${i}(${row(i)})`)} r0(R) ${phases(n, commit)}`,
  'one transaction on every row': (n) => table(n) + repeated(n, (i) => `r1(${row(i)}) w1(${row(i)})`),
  'many tables': (n) =>
    `contains D: ${list(n, (i) => `t${i}x`)}\n${repeated(n, (i) => `contains t${i}x: ${row(i)}\n`)}` +
    phases(n, (i) => `r${i}(t${i}x) w${i}(${row((i % n) + 1)})`, commit),
};

const usual = (n) => randomSchedule({ txns: n, items: 100 });

export const markShapes = {
  'all start first': (n) => `${phases(n, (i) => `b${i}`)} ${usual(n)}`,
  'all start first, backwards': (n) => `${phases(n, (i) => `b${n + 1 - i}`)} ${usual(n)}`,
  'all start first, on one item': (n) =>
    phases(
      n,
      (i) => `b${i}`,
      (i) => `r${i}(x) w${i}(x) e${i}`,
    ),
  'validation steps': (n) => usual(n).replace(/c(\d+)/g, 'v$1 c$1'),
  'all validate, and then all write': (n) =>
    phases(
      n,
      (i) => `r${i}(${row(i)}) r${i}(y)`,
      (i) => `v${i}`,
      (i) => `w${i}(${row(i)}) c${i}`,
    ),
};
