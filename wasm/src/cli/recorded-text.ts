import type { Core } from '../index.js';
import { counted, describeCore } from '../recorded.js';
import { block, heading, indented, type Lines, section, table } from './terminal.js';

export interface Saved {
  core: Core;
  path: string;
  /** Those that the file does not record, and that checking it needs again. */
  options: string[];
}

export function coreLines(
  core: Core,
  link: string | undefined,
  saved: Saved | undefined,
  { isFirst, explains }: { isFirst: boolean; explains: boolean },
): Lines {
  const { anomaly, file, schedule } = core;
  const rows = core.transactions.flatMap(({ name, aborted, steps }) =>
    steps.map(({ line, text }, i) => [i > 0 ? '' : aborted ? `${name} (aborted)` : name, `line ${line}`, text]),
  );
  const options = isFirst ? '--core FILE' : `--core FILE --require ${core.level}`;
  const savedAs = saved?.core === core ? saved.path : undefined;
  const again = saved?.options.length ? ` Check it with the same ${saved.options.join(' and ')}.` : '';
  const done = file
    ? `They are saved in ${savedAs}.${again}`
    : `These steps make no history of their own, so ${savedAs} has the schedule below. Check it with --format schedule.`;
  const offer = savedAs ? done : `To save them as a history of their own, add ${options}.`;
  const code = anomaly.code && ` (${anomaly.code})`;
  return [
    heading(`${anomaly.name}${code}, in ${counted(core.transactionCount, 'transaction')}`),
    explains && indented(anomaly.sentence),
    indented(describeCore(core)),
    table(rows),
    (savedAs || (file && !schedule)) && indented(offer),
    section('As a schedule', schedule && block(schedule.trimEnd())),
    link && block(link),
  ];
}
