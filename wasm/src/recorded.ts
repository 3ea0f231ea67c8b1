import type { Core, Property, PropertyId, Recorded } from './generated.js';

// Grouping digits by hand spares the command line the loading of locale data, which takes longer than many a check.
export const counted = (count: number, noun: string) =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;

/** Two lines: what a recorded history holds, and which orders its verdicts keep to. */
export function describeRecorded(committed: number, recorded: Recorded): [string, string] {
  const { sessions, aborted, dropped, sessionOrder, realTimeOrder, initial } = recorded;
  const leftOut = [
    ...(aborted > 0 ? [counted(aborted, 'failed transaction')] : []),
    ...(dropped > 0 ? [`${counted(dropped, 'transaction')} of unknown outcome that nobody read`] : []),
  ];
  const size = `${counted(committed, 'committed transaction')} in ${sessions > 0 ? counted(sessions, 'session') : 'no session'}`;
  const start = initial === undefined ? '' : ` Every key starts as ${initial}.`;
  return [
    (leftOut.length > 0 ? `${size}, besides ${leftOut.join(' and ')}.` : `${size}.`) + start,
    `Session order counts ${sessionOrder ? 'at every level' : 'only for the strong-session levels'}. Real time ${realTimeOrder ? 'counts only for strict-serializable' : 'is not used'}.`,
  ];
}

const registerTerms: Partial<Record<PropertyId, string>> = {
  'strict-serializable': 'linearizable',
  'strong-session-serializable': 'sequentially consistent',
};

/** What a level is called where each transaction is one operation on a register, if it has another name there. */
export const registerTermOf = (id: PropertyId, recorded?: Recorded) =>
  recorded?.registerOperations ? registerTerms[id] : undefined;

/** A sentence that leads to the operation as the file has it, and that. */
export function describeUnlinearizable(recorded?: Recorded): [string, string] | undefined {
  const { name, steps: [step] = [] } = recorded?.unlinearizable ?? {};
  return step && [`${name}, on line ${step.line}, cannot be linearized:`, step.text];
}

/** Whether it holds or is violated on the checker's word alone. */
export const isUnverified = (property?: Pick<Property, 'verdict' | 'verified'>): boolean =>
  (property?.verdict === 'holds' || property?.verdict === 'violated') && !property.verified;

export const coresOf = (recorded?: Recorded): Core[] =>
  recorded?.core ? [recorded.core, ...(recorded.otherCores ?? [])] : [];

export function describeCore({ level, minimal, transactions }: Core): string {
  if (transactions.length === 0)
    return `They violate ${level} by themselves, and are too many to list.${minimal ? '' : ' Fewer may do.'}`;
  return `These steps violate ${level} by themselves${minimal ? ', and none can be left out' : ''}.`;
}
