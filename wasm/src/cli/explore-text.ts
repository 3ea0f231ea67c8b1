import type {
  Count,
  Counterexample,
  EngineLevels,
  ExploreReport,
  GenerateReport,
  Outcome,
  Rates,
  RatesReport,
  VerifyReport,
} from '../index.js';
import { heading, indented, plain, styled, table, verdictStyle, verdictWord, wrap } from './terminal.js';

const mostOutcomes = 12;

const grouped = (count: Count) => BigInt(count).toLocaleString('en');
const block = (text: string) => text.split('\n').map((line) => `  ${plain(line)}`);

function ending({ committed, aborted, finalValues, finalMembers, brokenInvariants, anomalies }: Outcome): string {
  const values = Object.entries({ ...finalValues, ...finalMembers }).map(
    ([name, value]) => `${name} = ${Array.isArray(value) ? `{${value.join(', ')}}` : value}`,
  );
  return [
    aborted.length === 0 ? 'All commit' : committed.length === 0 ? 'All abort' : `Aborted: ${aborted.join(', ')}`,
    values.join(', '),
    ...brokenInvariants.map((text) => `Breaks ${text}`),
    anomalies.join(', '),
  ]
    .filter(Boolean)
    .join('. ');
}

function outcomeLines({ outcomes, outcomeCount, complete, property, hasAnomalies }: ExploreReport, all: boolean) {
  const shown = all ? outcomes : outcomes.slice(0, mostOutcomes);
  const rows = shown.flatMap((outcome) => [
    [grouped(outcome.count), verdictWord(outcome.verdict), ending(outcome)],
    ['', '', outcome.steps],
  ]);
  const more = outcomeCount - shown.length;
  return [
    heading(complete ? 'Outcomes' : 'Outcomes among those covered'),
    ...table([['Count', property, 'How it ends, and the simplest interleaving'], ...rows]),
    ...(more > 0 ? [indented(`… and ${more} more${shown.length < outcomes.length ? '; -v lists more' : ''}.`)] : []),
    ...(hasAnomalies ? [] : [indented('There are too many histories to list their anomalies.')]),
  ];
}

const levelLines = ({ engine, summary, levels }: EngineLevels) => [
  heading(engine),
  indented(summary),
  ...table(levels.map(({ level, verdict, witnessSteps = '' }) => [level, verdictWord(verdict), witnessSteps])),
];

export function exploreText(report: ExploreReport, all: boolean): string {
  const { protocol, summary, verdict, allCommit, witness, levels = [] } = report;
  return [
    `${styled('bold', protocol)}: ${styled(verdictStyle(verdict), wrap(summary))}`,
    ...(allCommit === undefined ? [] : [`Every transaction commits in ${grouped(allCommit)} of them.`]),
    ...(witness ? [heading('The simplest violation'), ...block(witness)] : []),
    ...outcomeLines(report, all),
    ...levels.flatMap(levelLines),
  ].join('\n');
}

function counterexampleLines({ steps, marked, reason }: Counterexample): string[] {
  const marks = steps.map((step, i) => (marked.includes(i) ? '^' : ' ').repeat(step.length)).join(' ');
  return [`  ${steps.join(' ')}`, ...(marked.length > 0 ? [`  ${marks.trimEnd()}`] : []), indented(reason)];
}

export function verifyText({ protocol, flaw, verdict, summary, counterexample }: VerifyReport): string {
  return [
    `${styled('bold', protocol)}${flaw ? `: ${wrap(flaw)}` : ''}`,
    styled(verdictStyle(verdict), indented(summary)),
    ...(counterexample ? counterexampleLines(counterexample) : []),
  ].join('\n');
}

export function ratesText({ axis, values, series, transactions }: RatesReport): string {
  const section = (title: string, cell: (point: Rates) => string) => [
    heading(title),
    ...table([[axis, ...values.map(String)], ...series.map(({ protocol, points }) => [protocol, ...points.map(cell)])]),
  ];
  return [
    `${grouped(transactions)} random transactions under each protocol.`,
    ...section('Attempts that commit', ({ commits, aborts }) => `${Math.round((100 * commits) / (commits + aborts))}%`),
    ...section('Aborts', ({ aborts }) => String(aborts)),
    ...section('Steps that wait', ({ waits }) => String(waits)),
  ].join('\n');
}

export function exercisesText({ exercises }: GenerateReport, hasBase: boolean): string {
  return [
    ...exercises.flatMap(({ text, link, parts }, i) => [
      heading(`Exercise ${i + 1}`),
      `  ${text}`,
      ...parts.map(({ question }) => indented(`- ${question}`)),
      `  ${hasBase ? '' : 'After the playground’s address: '}${plain(link)}`,
    ]),
    ...exercises.flatMap(({ parts }, i) => [
      heading(`Solution ${i + 1}`),
      ...parts.flatMap(({ question, answer, working }) => [
        indented(`${question} ${answer}`),
        ...working.map((line) => indented(line, 6)),
      ]),
    ]),
  ]
    .join('\n')
    .trimStart();
}
