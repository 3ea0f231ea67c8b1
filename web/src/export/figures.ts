// What each figure shows, whatever the format. It is what the page shows of the same report at the same step.
import type { FinalValues, Graph, RunReport, ScheduleReport, ScriptReport, Table, Verdict, WaitsFor } from 'serialab';
import { layOutRing } from '../figures/ring';
import type { Moment } from '../figures/Timeline';
import { graphOfWaits, truncation } from '../figures/WaitsFor';
import { protocolName } from '../lab/catalog';
import { stepsOfRun, tellingStep, verdictOfRun } from '../script/steps';
import { clip, count } from '../ui/text';
import { eventsOf, withPlace } from '../views/events';
import { cycleArrows, graphOf, graphsOf, momentOf } from '../views/Figures';
import { valueList } from '../views/FinalState';
import { momentsOf } from '../views/Trace';
import { type Grid, gridOfRequests, gridOfTable, type Turn, turnsOfScript } from './grid';
import { ExportError, limit, type Shown } from './shown';

/** A line under a figure. */
export interface Caption {
  text: string;
  verdict?: Verdict;
}

export interface Lanes {
  moments: Moment[];
  /** Pairs of indexes of moments: the conflicts behind the cycle. */
  arrows: [number, number][];
  /** How many moments have happened, unless all have. */
  played?: number;
}

export interface Network {
  graph: Graph;
  /** The nodes keep their order around the ring, so that a series of figures has them in the same seats. */
  isSteady?: boolean;
}

export const ringOf = ({ graph, isSteady }: Network) => layOutRing(graph, isSteady ? graph.nodes : undefined);

type Content =
  | ({ kind: 'timeline' } & Lanes)
  | { kind: 'transcript'; sessions: string[]; turns: Turn[] }
  | ({ kind: 'graph' } & Network)
  | { kind: 'tables'; grids: Grid[] };

export type Figure = Content & { name: string; captions: Caption[]; sessions?: string[] };

export const maxSteps = 500;
const maxNodes = 40;
const maxListed = 12;

function valueCaptions({ invariants, finalValues }: FinalValues, shown: [string, (number | null)[]][]): Caption[] {
  const values = Object.entries(finalValues).map(([item, value]) => `${item} = ${value}`);
  const shows = shown.flatMap(([txn, values]) => (values.length > 0 ? `${txn} shows ${valueList(values)}.` : []));
  return [
    ...invariants
      .toSorted((a, b) => +a.holds - +b.holds)
      .slice(0, maxListed)
      .map(
        ({ text, holds }): Caption => ({
          text: `The invariant ${clip(text, 200)} ${holds ? 'holds' : 'is broken'}.`,
          verdict: holds ? 'holds' : 'violated',
        }),
      ),
    ...(shows.length > 0 ? [{ text: clip(shows.join(' '), 400) }] : []),
    ...(values.length > 0 ? [{ text: clip(`Final values: ${values.join(', ')}`, 400) }] : []),
  ];
}

export const runName = (run: RunReport & { ranAs?: string; statements?: unknown }) =>
  `Run ${run.statements ? 'on' : 'under'} ${protocolName(run.ranAs ?? run.protocol)}`;

/** The invariants, and the values that are shown and left. */
export function computedBy({ report: { state }, run }: Shown): Caption[] {
  if (!run) return state ? valueCaptions(state, Object.entries(state.shown)) : [];
  const shown = Object.entries(run.transactions).map(([txn, { shown }]): [string, typeof shown] => [txn, shown]);
  return valueCaptions(run, shown);
}

/** What a recorded history says of its core, and then how the schedule that is drawn differs from the file. */
export function violationOf({ violation, run }: Shown): Caption[] {
  if (!violation) return [];
  const { level, violates, anomaly, schedule = '' } = violation.core;
  const remarks = [...schedule.matchAll(/^# (.*)/gm)].map(([, text = '']) => ({ text: clip(text, 600) }));
  if (run) return remarks;
  const { headline } = violation.history;
  const isHeadline = headline?.verdict === 'violated' && violates.some((id) => id === headline.property);
  return [
    { text: `${isHeadline ? headline.title : anomaly.name} (violates ${level})`, verdict: 'violated' },
    { text: clip(anomaly.sentence, 600) },
    ...remarks,
  ];
}

function endingOf(shown: Shown): Caption[] {
  const { report, run } = shown;
  if (shown.violation && !run) return violationOf(shown);
  const script = run?.statements ? verdictOfRun(run) : undefined;
  const headline = script?.reason ? { ...script, verdict: 'violated' as const } : report.headline;
  const verdict = (lead: string) => (headline ? [{ text: lead + headline.title, verdict: headline.verdict }] : []);
  if (!run) return [...verdict(''), ...computedBy(shown)];
  const summary = { text: clip(`${runName(run)}: ${run.summary}`, 600) };
  // The verdict on a run is one on the history that it leaves, and not on the schedule as written.
  const outcome = script?.reason ? [...verdict(''), summary] : [summary, ...verdict('The result: ')];
  return [...outcome, ...computedBy(shown), ...violationOf(shown)];
}

/** Says where in its run a figure stands. */
function momentCaption(run: RunReport & { statements?: unknown }, step: number, when = 'after'): Caption {
  const event = eventsOf(run)[step - 1];
  const place = `${run.statements ? 'step' : 'event'} ${count(step)} of ${count(run.eventCount)}`;
  const told = event && (run.statements ? event.text : withPlace(event.text, event));
  return {
    text: `${runName(run)}, ${told ? `${when} ${place}: ${clip(told, 600)}` : 'before anything has happened.'}`,
  };
}

/** A core's cycle may close through real time, which no graph has. Its other edges are still there to mark. */
function markedGraph({ report, graph: id, violation, run }: Shown): Graph | undefined {
  const graph = graphOf(report, id)?.graph;
  if (!graph || graph.cycle || !violation || run) return graph;
  return { ...graph, cycle: report.properties[violation.core.level]?.cycle };
}

/** `placeOf` gives the moment of a step of the history. */
const arrowsOf = (shown: Shown, placeOf: (position: number) => number) =>
  cycleArrows(shown.report, markedGraph(shown))
    .map((steps) => steps.map(placeOf))
    .filter((ends): ends is [number, number] => ends.length === 2 && !ends.includes(-1));

/** The page has a run's waits in one timeline, and its values and conflicts in another. A figure has them together. */
function lanesOfRun(shown: Shown, run: RunReport, step: number): Lanes {
  const all = momentsOf(run);
  const played = all.findLastIndex(({ event }) => event < step) + 1;
  // The history has only the last attempt of each transaction.
  const retries = new Map(all.flatMap(({ kind, txn }, index) => (kind === 'retry' ? [[txn, index]] : [])));
  const placeOf = (position: number) =>
    all.findLastIndex(
      (moment, index) =>
        moment.position === position &&
        ['read', 'write', 'buffer'].includes(run.trace[moment.event]?.kind ?? '') &&
        index > (retries.get(moment.txn) ?? -1),
    );
  const effects = new Map(run.check.steps.map((step) => [placeOf(step.position), step]));
  const moments = all.map((moment, index) => {
    const effect = index < played && effects.get(index);
    // A lock that is granted comes from nobody.
    const source = effect && moment.note !== 'granted' ? effect.source : undefined;
    const note = effect && momentOf({ ...effect, source, text: moment.label }).note;
    return note ? { ...moment, note: moment.note ? `${note}, ${moment.note}` : note } : moment;
  });
  const arrows = arrowsOf(shown, placeOf).filter((ends) => ends.every((end) => end < played));
  return { moments, arrows, played: played < all.length ? played : undefined };
}

function timeline(shown: Shown): Figure {
  const { report, run } = shown;
  const name = 'Timeline';
  if (!run) {
    limit(report.stepCount, maxSteps, 'steps');
    if (report.stepCount === 0) throw new ExportError('There are no steps to draw.');
    const arrows = arrowsOf(shown, (wanted) => report.steps.findIndex(({ position }) => position === wanted));
    return { kind: 'timeline', name, moments: report.steps.map(momentOf), arrows, captions: endingOf(shown) };
  }
  limit(run.eventCount, maxSteps, 'events');
  const { step = run.eventCount } = shown;
  const captions = step < run.eventCount ? [momentCaption(run, step)] : endingOf(shown);
  if (!run.statements) return { kind: 'timeline', name, ...lanesOfRun(shown, run, step), captions };
  return { kind: 'transcript', name: 'Transcript', sessions: run.sessions, turns: turnsOfScript(run, step), captions };
}

const arrowed = (names: string[]) => clip(names.join(' → '), 400);

/** Of a large graph, only the cycle. */
function graphFigure(name: string, graph: Graph, captions: Caption[], sessions?: string[], isSteady?: boolean): Figure {
  const { cycle, nodes, edges } = graph;
  if (nodes.length <= maxNodes) return { kind: 'graph', name, graph, captions, sessions, isSteady };
  limit(cycle?.length ?? nodes.length, maxNodes, 'transactions');
  const isOnCycle = (txn: string) => !!cycle?.includes(txn);
  const part = {
    cycle,
    nodes: nodes.filter(isOnCycle),
    edges: edges.filter(({ from, to }) => isOnCycle(from) && isOnCycle(to)),
  };
  const remark = { text: `With ${count(nodes.length)} transactions, only the cycle is drawn.` };
  return graphFigure(name, part, [...captions, remark], sessions);
}

function graph(shown: Shown): Figure {
  const { report, run, graph: id } = shown;
  const found = graphOf(report, id);
  if (!found) throw new ExportError('There is no graph here: nothing commits, or it is too large to draw.');
  const { cycle, order = [] } = found.graph;
  const name = run?.statements ? 'Dependency graph' : found.name;
  const ending = order.length > 0 ? `. Order: ${arrowed(order)}` : '';
  const caption: Caption = cycle
    ? { text: `Cycle: ${arrowed([...cycle, ...cycle.slice(0, 1)])}`, verdict: 'violated' }
    : { text: `No cycle${ending}` };
  // A core may violate a level by what this graph leaves out, such as real time. Its order then proves nothing.
  const own = shown.violation && !run && !cycle ? [] : [caption];
  return graphFigure(name, found.graph, [{ text: name }, ...own, ...violationOf(shown)], run?.sessions);
}

/** The page falls back on the first graph, but one that is asked for by name must be there. */
export function requireGraph(report: ScheduleReport, id: string) {
  const ids = graphsOf(report).map((graph) => graph.id);
  if (ids.includes(id)) return;
  const others = ids.length > 0 ? ` There is: ${ids.join(', ')}.` : '';
  throw new ExportError(`There is no ${id} graph here: it does not apply, or is too large to draw.${others}`);
}

function runOf({ run }: Shown, what: string) {
  if (!run) throw new ExportError(`Only a run has ${what}. Choose a protocol.`);
  return run;
}

const usualStep = (run: RunReport | ScriptReport) =>
  'statements' in run && run.statements ? tellingStep(stepsOfRun(run), run) : run.trace.length;

const untold = 'A long run has tables and waits for its first events only. Choose an earlier step.';

function requests(shown: Shown): Figure & { grids: Grid[] } {
  const run = runOf(shown, 'a table of requests');
  const { requestTable: table, eventCount } = run;
  if (!table) throw new ExportError('There is a table of requests under 2pl, to and mvto, for up to 40 items.');
  const { step = eventCount } = shown;
  const rows = table.rows.filter((_, row) => (table.events[row] ?? 0) < step);
  const captions = [
    step < eventCount ? momentCaption(run, step) : { text: clip(`${runName(run)}: ${run.summary}`, 600) },
    ...(table.complete || rows.length < table.rows.length ? [] : [{ text: 'The run goes on after these requests.' }]),
  ];
  return { kind: 'tables', name: 'Requests', grids: [gridOfRequests({ ...table, rows })], captions };
}

function tables(shown: Shown): Figure {
  const run = runOf(shown, 'tables');
  const { step = usualStep(run) } = shown;
  // A statement that is skipped or queued changes nothing, and has no tables of its own.
  const after = (events: number): Table[] | undefined =>
    run.trace.slice(0, events).findLast(({ tables, kind }) => tables || (kind !== 'skip' && kind !== 'queue'))?.tables;
  const state = step <= run.trace.length ? after(step) : undefined;
  // When a run is over its locks are gone, so the table of its requests comes first.
  const whole = shown.step === undefined && run.requestTable ? requests(shown) : undefined;
  if (whole && !state) return whole;
  if (!run.trace.some(({ tables }) => tables?.length)) throw new ExportError('This protocol keeps no tables.');
  if (step === 0) throw new ExportError('The protocol’s tables appear with the first event.');
  if (!state) throw new ExportError(untold);
  const before = after(step - 1) ?? [];
  const grids = state.map((table) => {
    limit(table.rows.length, maxSteps, 'rows');
    return gridOfTable(table, before.find(({ title }) => title === table.title) ?? { ...table, rows: [] });
  });
  const captions = [...(whole?.captions.slice(1) ?? []), momentCaption(run, step)];
  return { kind: 'tables', name: 'Tables', grids: [...(whole?.grids ?? []), ...grids], captions };
}

/** Who waits after each number of events. It is undefined where a long run does not say. */
function waitsOf(run: NonNullable<Shown['run']>): (WaitsFor | undefined)[] {
  const nodes = run.sessions ?? Object.keys(run.transactions);
  const ofScript = run.pictures?.map(({ waits, deadlock }) => ({
    nodes,
    edges: waits.flatMap(({ session, blockers }) => blockers.map((to) => ({ from: session, to, item: '' }))),
    cycle: deadlock,
  }));
  const nobody = { nodes, edges: [] };
  const hasWaits = run.trace.some(({ kind }) => kind === 'wait');
  return (
    ofScript ?? [
      nobody,
      ...run.trace.map((event) => event.waitsFor ?? (hasWaits && !event.tables ? undefined : nobody)),
    ]
  );
}

/** The step of the first deadlock, or else the first at which most wait, or else the last. */
function busiestStep(all: (WaitsFor | undefined)[]): number {
  const weights = all.map((waits) => (waits?.cycle ? Infinity : (waits?.edges.length ?? 0)));
  const most = Math.max(...weights);
  return most > 0 ? weights.indexOf(most) : all.length - 1;
}

function waitsFor(shown: Shown): Figure {
  const run = runOf(shown, 'a waits-for graph');
  const all = waitsOf(run);
  const { step = busiestStep(all) } = shown;
  const waits = all[step];
  if (!waits) throw new ExportError(untold);
  const { edges, cycle } = waits;
  const name = 'Waits-for graph';
  const captions: Caption[] = [{ text: name }];
  if (cycle) captions.push({ text: `Deadlock: ${arrowed([...cycle, ...cycle.slice(0, 1)])}`, verdict: 'violated' });
  if (waits.truncated) captions.push({ text: truncation });
  if (edges.length === 0) captions.push({ text: 'Nobody waits.' });
  captions.push(momentCaption(run, step, cycle ? 'at' : 'after'));
  return graphFigure(name, graphOfWaits(waits), captions, run.sessions, true);
}

/** Each throws an `ExportError` if there is nothing of the kind to show. */
export const figures = { timeline, graph, 'waits-for': waitsFor, tables, requests };

export type FigureId = keyof typeof figures;
