import { useLayoutEffect, useState } from 'preact/hooks';
import type { Catalog, Diagnostic, Lab } from 'serialab';
import { ask } from './client';

type TextCall = 'outline' | 'check' | 'run' | 'compare' | 'sql';
type Report<Name extends TextCall> = Extract<ReturnType<Lab[Name]>, { ok: true }>;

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

export interface Question {
  text: string;
  /** Raise it to ask again after a failure. */
  attempt: number;
  /** The call's options. A new object asks again. */
  options?: { protocol?: string };
}

/** What the core says of a text, kept up to date while it is `wanted`. */
export function useAnswer<Name extends TextCall>(
  name: Name,
  { text, attempt, options }: Question,
  wanted = true,
): Answer<Report<Name>> {
  type Last = Omit<Answer<Report<Name>>, 'stale'> & { text?: string };
  const [last, setLast] = useState<Last>({ status: 'working', diagnostics: [] });

  useLayoutEffect(() => {
    if (!wanted) return;
    const superseded = new AbortController();
    const settle = (next: Last) => superseded.signal.aborted || setLast(({ report }) => ({ report, text, ...next }));
    const send = () =>
      ask<TextCall>(name, [text, options], superseded.signal).then(
        (result) =>
          settle({
            diagnostics: result.diagnostics,
            ...(result.ok ? { status: 'fresh', report: result as Report<Name> } : { status: 'refused' }),
          }),
        (error: Error) => settle({ status: 'failed', diagnostics: [], failure: error.message }),
      );
    const timer = setTimeout(send, text.length > longText ? pause : 0);
    return () => {
      clearTimeout(timer);
      superseded.abort();
    };
  }, [name, text, wanted, attempt, options]);

  return {
    ...last,
    status: last.text === text ? last.status : 'working',
    stale: last.status === 'refused' || last.status === 'failed',
  };
}

/** The catalog. If the worker could not give it, it is asked for again with the next question. */
export function useCatalog({ text, attempt }: Question): Catalog | undefined {
  const [catalog, setCatalog] = useState<Catalog | undefined>(undefined);
  useLayoutEffect(() => {
    if (!catalog) ask('catalog', []).then(setCatalog, () => {});
  }, [text, attempt, catalog]);
  return catalog;
}
