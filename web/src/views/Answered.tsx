import type { ComponentChildren } from 'preact';
import { useErrorBoundary, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Answer } from '../lab/useAnswer';
import { classes } from '../ui/text';

function Trouble({ answer: { failure, report }, onRetry }: { answer: Answer<unknown>; onRetry(): void }) {
  // Half-typed steps come and go with each key, so this note floats and does not push the result about.
  if (report && !failure) return <p class="flag">Stale result: the text has an error</p>;
  return (
    <p class="banner" role="status">
      <span>
        {failure ?? 'The text has an error, which is shown under the editor.'}
        {report ? ' The result below is stale.' : ''}
      </span>
      {failure && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </p>
  );
}

interface AnsweredProps<T> {
  answer: Answer<T>;
  /** The view is drawn again only when this or the report changes, and not with each key. */
  place?: number;
  onRetry(): void;
  children(report: T): ComponentChildren;
}

/** A view of the last good report, which says so if that is not of the text in the editor. */
export function Answered<T>({ answer, place, onRetry, children }: AnsweredProps<T>) {
  const { report, status, stale } = answer;
  const view = useMemo(() => report && children(report), [report, place]);
  // A view that fails must not take the editor with it.
  const [error, reset] = useErrorBoundary();
  useLayoutEffect(() => void (error && reset()), [report]);
  return (
    <div class="answer" data-status={status} aria-busy={status === 'working'}>
      {stale && <Trouble answer={answer} onRetry={onRetry} />}
      {status === 'working' && <p class="flag working">Working…</p>}
      {error && <p class="banner">This result could not be drawn. Your text is safe.</p>}
      <div class={classes('report', stale && 'stale')}>{!error && view}</div>
    </div>
  );
}
