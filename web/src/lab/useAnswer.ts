import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type {
  Arrival,
  CheckReport,
  Diagnostic,
  Lab,
  LinkState,
  Outline,
  Refusal,
  Result,
  ScheduleReport,
  Span,
} from 'serialab';
import { Kept, useKept } from '../ui/kept';
import { promiseIn } from './catalog';
import { ask } from './client';

/** Links and embeds hold these names, so they stay. Each is also the call that the view shows; `design` is `verify`. */
export const views = ['check', 'run', 'compare', 'sql', 'design'] as const;
export type View = (typeof views)[number];

type TextCall = View | 'outline' | 'explore';
type CallOf<Name extends TextCall> = Name extends keyof Lab ? Name : 'verify';
export type Report<Name extends TextCall> = Extract<ReturnType<Lab[CallOf<Name>]>, { ok: true }>;

function callFor(name: TextCall, text: string, options: object): [CallOf<TextCall>, Parameters<Lab[CallOf<TextCall>]>] {
  return name === 'design' ? ['verify', [{ ...options, text }]] : [name, [text, options]];
}

/** All that a link or a keystroke may start: some hundredths of a second, and at worst some tenths. */
const quickTest = { transactions: 2, steps: 2, items: 2, random: 1000, budget: 400_000 };

export interface Answer<T> {
  /** The last good report. It is of an earlier text unless the status is `fresh`. */
  report?: T;
  status: 'fresh' | 'working' | 'refused' | 'failed';
  /** Those of the last text that was answered. */
  diagnostics: Diagnostic[];
  /** Why the worker gave no answer. */
  failure?: string;
  /** Whether the last text that was answered got no report. */
  stale: boolean;
}

/** A text longer than this is sent only when typing pauses. */
const longText = 20_000;
const pause = 200;

const attempts = new Kept({ count: 0 });

/** Asks everything again, after a failure. */
export const retry = () => attempts.update({ count: attempts.value.count + 1 });

/** The package names the call that reads a recorded history, for which the page has a tab. */
function diagnosticsOf({ diagnostics, format }: Refusal): Diagnostic[] {
  const message =
    'This looks like a recorded history, not a schedule. Save it as a file, and open that on Serialab’s History tab.';
  return format ? diagnostics.map((error) => ({ ...error, message })) : diagnostics;
}

const answerOf = <T>(result: Result<object>): Omit<Answer<T>, 'stale'> =>
  result.ok
    ? { status: 'fresh', diagnostics: result.diagnostics, report: result as T }
    : { status: 'refused', diagnostics: diagnosticsOf(result) };

/** When the site is built, views are drawn once, with a core that answers at once. */
export const ReadyLab = createContext<Lab | undefined>(undefined);

/** What the core says of a text, kept up to date while it is `wanted`. */
export function useAnswer<Name extends TextCall>(
  name: Name,
  text: string,
  options: Record<string, unknown> = {},
  wanted = true,
): Answer<Report<Name>> {
  type Last = Omit<Answer<Report<Name>>, 'stale'> & { text?: string; settings?: string; schedule?: unknown };
  const settings = JSON.stringify(options);
  const lab = useContext(ReadyLab);
  const [call, args] = callFor(name, text, options);
  const [last, setLast] = useState<Last>(() =>
    lab && wanted
      ? { ...answerOf(Reflect.apply(lab[call], lab, args)), text, settings }
      : { status: 'working', diagnostics: [] },
  );
  const attempt = useKept(attempts).count;

  useLayoutEffect(() => {
    if (!wanted) return;
    const superseded = new AbortController();
    const { schedule } = options;
    // A stale report must not pass for that of another schedule.
    const kept = (last: Last) => (last.schedule === schedule ? last.report : undefined);
    const settle = (next: Last) =>
      superseded.signal.aborted || setLast((last) => ({ report: kept(last), text, settings, schedule, ...next }));
    const send = () =>
      ask(call, args, superseded.signal).then(
        (result) => settle(answerOf(result)),
        (error: Error) => settle({ status: 'failed', diagnostics: [], failure: error.message }),
      );
    // A short text goes at once, so that the worker is busy while the browser draws the key.
    const timer = text.length > longText ? setTimeout(send, pause) : void send();
    return () => {
      clearTimeout(timer);
      superseded.abort();
    };
  }, [name, text, wanted, attempt, settings]);

  return {
    ...last,
    status: last.text === text && last.settings === settings ? last.status : 'working',
    stale: last.status === 'refused' || last.status === 'failed',
  };
}

export const fresh = <T>({ status, report }: Answer<T>) => (status === 'fresh' ? report : undefined);

export type Answers = { [Name in View]: Answer<Report<Name>> };

export const scheduleOf = (report: CheckReport, index: number): ScheduleReport =>
  report.otherSchedules?.[index - 1] ?? report;

/**
 * The answer for each view, the `labels` of the text's schedules, and which `schedule` the answers are about: the
 * `chosen` one, or the first while the text lacks that. Nothing is asked before there is an outline, whose protocol
 * decides what is `wanted`. `options` are those of the open view.
 */
export function useAnswers(
  { text, schedule: chosen = 0, options }: LinkState,
  outline: Answer<Outline>,
  wanted: (view: View) => boolean,
) {
  const known = useRef<{ labels: string[]; lacking?: number }>({ labels: [] });
  const labels = fresh(outline)?.labels;
  if (labels) known.current = { labels, lacking: chosen < labels.length ? undefined : chosen };
  const schedule = chosen === known.current.lacking ? 0 : chosen;
  const asks = (view: View) => (!!outline.report || outline.stale) && wanted(view);
  const answers: Answers = {
    run: useAnswer('run', text, { schedule, pictures: outline.report?.script && true }, asks('run')),
    compare: useAnswer('compare', text, { schedule }, asks('compare')),
    sql: useAnswer('sql', text, { schedule }, asks('sql')),
    check: useAnswer('check', text, {}, asks('check')),
    design: useAnswer('design', text, { ...quickTest, property: promiseIn(options) }, asks('design')),
  };
  return { answers, labels: known.current.labels, schedule };
}

/** Whether the text is a definition and nothing to run it on. */
export const isOnlyDefinition = (outline?: Outline) =>
  !!outline?.definition && !outline.tokens.some(({ kind }) => kind === 'txn');

/** Where the steps that a view shows stand in the text, once that is known. */
export function stepsOf({ check, run }: Answers, view: View, schedule: number): Arrival[] | undefined {
  const written = fresh(check);
  return (view === 'run' && fresh(run)?.arrivals) || (written && scheduleOf(written, schedule).steps);
}

/** The line of a definition that decided the event at which a run stands. */
export function decisionOf({ run }: Answers, step = Infinity): Span | undefined {
  const trace = fresh(run)?.trace ?? [];
  return trace[Math.min(step, trace.length) - 1]?.decidedBy;
}

/** The editor counts a line end as one character, and the core's offsets must agree with it. */
export const withPlainLineEnds = (text: string) => text.replace(/\r\n?/g, '\n');
