import type { Catalog, Certificate, CheckReport, Property, ScheduleReport, State, Statistics } from '../index.js';
import { counted, describeRecorded, describeUnlinearizable, registerTermOf } from '../recorded.js';

import {
  heading,
  indented,
  type Lines,
  oneLine,
  section,
  styled,
  table,
  textOf,
  verdictMark,
  verdictStyle,
  verdictWidth,
  wrap,
} from './terminal.js';

const longestEcho = 2000;

function verdictLine(name: string, width: number, { verdict, reason }: Pick<Property, 'verdict' | 'reason'>): string {
  return `  ${name.padEnd(width)}  ${verdictMark(verdict)}  ${wrap(reason, width + verdictWidth + 6)}`;
}

function detailsOf(property: Property, withProof: boolean): string[] {
  const { proof, orderCount, completions, lockPlacement, remarks } = property;
  return [
    withProof && proof.map((line) => '· '.repeat(line.depth) + line.text),
    !!orderCount && orderCount !== 1 && `${orderCount} serial orders are conflict equivalent to it.`,
    completions && [`Holds in: ${completions.holds}`, `Fails in: ${completions.violated}`],
    lockPlacement,
    remarks?.map((remark) => `${remark.text} (convention ${remark.convention} ${remark.value})`),
  ]
    .flatMap((part) => part || [])
    .filter((line) => line.length <= longestEcho);
}

/** The term leads the reason, so that the first two columns stay as a script expects them. */
function withTerm(property: Property, term: string): Property {
  const { verdict, reason } = property;
  const lead = verdict === 'holds' ? 'That is,' : verdict === 'violated' ? 'That is, not' : 'This level means';
  return { ...property, reason: `${lead} ${term}. ${reason}` };
}

function propertyLines(report: CheckReport, catalog: Catalog, withProofs: boolean): Lines {
  const entries = catalog.properties.filter(({ id }) => report.properties[id]);
  const width = Math.max(...entries.map(({ id }) => id.length));
  return entries.map(({ id, group }, i) => {
    const property = report.properties[id] as Property;
    const term = registerTermOf(id, report.recorded);
    return [
      group !== entries[i - 1]?.group && heading(group),
      verdictLine(id, width, term ? withTerm(property, term) : property),
      detailsOf(property, withProofs).map((line) => indented(line, width + verdictWidth + 6)),
    ];
  });
}

export function certificateLines({ origin, order, verdict, reason }: Certificate): Lines {
  const shown = order.total ? order.linear.join(' < ') : order.pairs.map((pair) => pair.join(' < ')).join(', ');
  const whose = {
    found: 'An order that satisfies',
    proposed: 'The proposed order and',
    protocol: 'The protocol’s order and',
  };
  return [
    heading(`${whose[origin]} the CV-rules`),
    shown.length <= longestEcho && indented(shown || 'No two transactions are ordered.'),
    `  ${verdictMark(verdict)}  ${wrap(reason, verdictWidth + 4)}`,
  ];
}

export function headlineLines({ headline }: ScheduleReport): Lines {
  if (!headline) return [];
  const { verdict, title, reason, remark, runUnder } = headline;
  return [
    styled(['bold', verdictStyle(verdict)], title),
    wrap(reason),
    runUnder && `Use serialab run, with --protocol ${runUnder}.`,
    remark && styled('dim', wrap(remark)),
  ];
}

export const valueList = (values: (number | null)[]) => values.map((value) => value ?? 'an unknown value').join(', ');

export function stateLines({ finalValues, invariants, shown = {} }: Partial<State> & Omit<State, 'shown'>): Lines {
  const values = Object.entries(finalValues).map(([item, value]) => `${item} = ${value}`);
  return section('Final state', [
    values.length > 0 && indented(values.join(', ')),
    Object.entries(shown).map(([txn, each]) => indented(`${txn} shows ${valueList(each)}.`)),
    invariants.map(({ text, holds }) => indented(`The invariant ${text} ${holds ? 'holds' : 'is broken'}.`)),
  ]);
}

export function anomalyLines({ anomalies = [], anomaliesComplete }: ScheduleReport): Lines {
  const rows = (hazard: boolean) =>
    table(
      anomalies
        .filter((each) => each.hazard === hazard)
        .map(({ name, code, sentence }) => [code ? `${name} (${code})` : name, sentence]),
    );
  const cutShort = anomaliesComplete === false && 'The search for anomalies ran out of work; there may be more.';
  return [
    section('Anomalies', [rows(false), cutShort && indented(cutShort)]),
    section('Hazards, which a serializable schedule can have too', rows(true)),
  ];
}

function scheduleLines(report: CheckReport, catalog: Catalog, withProofs: boolean): Lines {
  const { label, title, normalized, recorded, stepCount, transactionCount, width, lockRules, certificate } = report;
  const name = [label, title].filter(Boolean).join(': ');
  const size = `${stepCount} steps, ${transactionCount} transactions`;
  const echo = normalized && normalized.length <= longestEcho ? normalized : size;
  const lockLines = lockRules?.map((rule) => verdictLine(rule.name, 18, rule));
  const [fault, operation = ''] = describeUnlinearizable(recorded) ?? [];
  return [
    name && styled('bold', name),
    styled('dim', recorded ? describeRecorded(transactionCount, recorded).map(oneLine).join('\n') : echo),
    report.protocol && `This judges the steps as written. For what ${report.protocol} does, use serialab run.`,
    report.headline && `\n${textOf(headlineLines(report))}`,
    fault && [`\n${fault}`, indented(operation)],
    report.state && stateLines(report.state),
    section('The lock steps as typed', lockLines),
    propertyLines(report, catalog, withProofs),
    !recorded && anomalyLines(report),
    certificate && certificateLines(certificate),
    section('Worth noting', [
      report.puzzles.map((puzzle) => indented(puzzle.text)),
      width !== undefined && indented(`The order that the C-rule forces has width ${width}.`),
    ]),
  ];
}

function statisticsLines({ searches, inferredArcs, conflicts, states, ...all }: Statistics): Lines {
  const stages = ['inference', 'greedy', 'cdcl', 'boundedWidth', 'annealing', 'caseSplit'] as const;
  const rows = stages.map((stage) => [stage, all[stage].runs, all[stage].decided, all[stage].work].map(String));
  return section(`${counted(searches, 'run')} of the search for an order`, [
    table([['stage', 'runs', 'decided', 'work'], ...rows]),
    indented(
      `${counted(inferredArcs, 'arc')} inferred, ${counted(conflicts, 'conflict')} in CDCL, ${counted(states, 'dead end')} in the bounded-width search.`,
    ),
  ]);
}

export function checkLines(report: CheckReport, catalog: Catalog, withProofs: boolean): Lines {
  const { otherSchedules = [], comparisons, statistics, exhaustedBudget } = report;
  return [
    [report, ...otherSchedules].map((each) => textOf(scheduleLines(each, catalog, withProofs))).join('\n\n'),
    comparisons?.map(({ first, second, equivalences }) => [
      heading(`${first} and ${second}`),
      equivalences.map((each) => verdictLine(each.name, 22, each)),
    ]),
    statistics && statisticsLines(statistics),
    !!exhaustedBudget &&
      `\n${wrap(`The budget ran out. For ten times the work and the wait, add --budget ${10 * exhaustedBudget}.`)}`,
  ];
}
