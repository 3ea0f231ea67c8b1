import type { ComponentChildren } from 'preact';
import { useErrorBoundary, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Answer } from '../lab/useAnswer';
import { classes } from '../ui/text';
import { moreViews } from './moreViews';

/** Links hold these names, so they stay. Each is also the call that the view shows. */
export const views = ['check', 'run', 'compare', 'sql'] as const;

const labels: Record<string, string> = {
  check: 'As written',
  run: 'Run a protocol',
  compare: 'Compare all',
  sql: 'SQL',
  ...Object.fromEntries(moreViews.map(({ id, tab }) => [id, tab])),
};
const tabs = Object.keys(labels);

export function Tabs({
  open,
  onOpen,
  children,
}: {
  open: string;
  onOpen(view: string): void;
  children: ComponentChildren;
}) {
  function onKeyDown(event: KeyboardEvent) {
    const index = tabs.indexOf(open);
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = target === undefined ? undefined : tabs.at(target);
    if (!next) return;
    event.preventDefault();
    onOpen(next);
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div class="results">
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {tabs.map((view) => (
          <button
            key={view}
            id={`tab-${view}`}
            type="button"
            role="tab"
            aria-selected={view === open}
            aria-controls="view"
            tabIndex={view === open ? 0 : -1}
            onClick={() => onOpen(view)}
          >
            {labels[view]}
          </button>
        ))}
      </div>
      <div id="view" role="tabpanel" aria-labelledby={`tab-${open}`}>
        {children}
      </div>
    </div>
  );
}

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
