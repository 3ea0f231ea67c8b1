// An embed's text, what the core says of it, and the way to the full page.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Arrival, LinkState } from 'serialab';
import { makeLink } from '../../../wasm/src/link';
import { CatalogContext, emptyCatalog } from '../lab/catalog';
import { ask } from '../lab/client';
import { type Answer, useAnswer, useCatalog } from '../lab/useAnswer';
import { HighlightScope } from '../ui/highlight';
import { lazy } from '../ui/lazy';
import { classes } from '../ui/text';
import { Answered } from '../views/Answered';
import { Diagnostics } from '../views/Diagnostics';
import { Listing, titleIn } from './Listing';
import { complaint, type Options, wordsOf } from './options';
import { CheckPanels, RunPanels } from './Panels';
import { site } from './site';

const Editor = lazy(async () => (await import('../editor/Editor')).Editor);
const Exercise = lazy(async () => (await import('../course/Exercise')).Exercise);
const CompareView = lazy(async () => (await import('../views/CompareView')).CompareView);
const SqlView = lazy(async () => (await import('../views/SqlView')).SqlView);

export const views = ['check', 'run', 'compare', 'sql'] as const;

const fresh = <T,>({ status, report }: Answer<T>) => (status === 'fresh' ? report : undefined);

function useAnalysis({ text, view: chosen }: LinkState) {
  const [attempt, setAttempt] = useState(0);
  const question = { text, attempt };
  const catalog = useCatalog(question);
  const outline = useAnswer('outline', question);
  const view = views.find((name) => name === chosen) ?? (outline.report?.settings.protocol ? 'run' : 'check');
  const wanted = (name: typeof view) => view === name && (!!outline.report || outline.stale);
  const answers = {
    check: useAnswer('check', question, wanted('check')),
    run: useAnswer('run', question, wanted('run')),
    compare: useAnswer('compare', question, wanted('compare')),
    sql: useAnswer('sql', question, wanted('sql')),
  };
  return { catalog, outline, view, answers, retry: () => setAttempt(attempt + 1) };
}

function FullPageLink({ state }: { state: LinkState }) {
  const [href, setHref] = useState(site.href);
  useEffect(() => {
    const superseded = new AbortController();
    makeLink(site.href, state).then(
      (link) => superseded.signal.aborted || setHref(link),
      () => setHref(site.href),
    );
    return () => superseded.abort();
  }, [state]);
  return (
    <a href={href} target="_blank" rel="noopener">
      Open in Serialab<span class="spoken"> (in a new tab)</span>
    </a>
  );
}

interface ResultProps {
  analysis: ReturnType<typeof useAnalysis>;
  options: Options;
  state: LinkState;
  onState(state: LinkState): void;
  /** Which of several labelled schedules is shown. */
  schedule: number;
  onSchedule(index: number): void;
}

function Result({ analysis: { view, answers, retry }, options, state, onState, schedule, onSchedule }: ResultProps) {
  // A stale result is not drawn again, and its handlers must not bring back the text that it was of.
  const now = useRef(state);
  now.current = state;
  // A headline about another property would only confuse an exercise's answer.
  const panels = options.panels || (options.ask === undefined ? undefined : 'trace timeline graph');
  const choice = { panels: panels ? wordsOf(panels) : undefined, properties: wordsOf(options.properties) };
  async function runUnder(value: string) {
    const set = await ask('withSetting', [now.current.text, { name: 'protocol', value }]);
    if (set.ok) onState({ text: set.text, view: 'run' });
  }
  switch (view) {
    case 'check':
      return (
        <Answered answer={answers.check} place={schedule} onRetry={retry}>
          {(report) => <CheckPanels report={report} chosen={schedule} onChoose={onSchedule} {...choice} />}
        </Answered>
      );
    case 'run':
      return (
        <Answered answer={answers.run} place={state.step} onRetry={retry}>
          {(report) => (
            <RunPanels
              report={report}
              step={state.step}
              onStep={(step) => onState({ ...now.current, step })}
              {...choice}
            />
          )}
        </Answered>
      );
    case 'compare':
      return (
        <Answered answer={answers.compare} onRetry={retry}>
          {(report) => <CompareView report={report} onOpen={runUnder} />}
        </Answered>
      );
    case 'sql':
      return (
        <Answered answer={answers.sql} onRetry={retry}>
          {(report) => <SqlView report={report} />}
        </Answered>
      );
  }
}

function firstState({ text, view, step }: LinkState, options: Options): LinkState {
  // A link's view gives way to a protocol that it would not show, and to an exercise.
  const overruled = (options.protocol && view === 'check') || options.ask !== undefined;
  return {
    text,
    view: wordsOf(options.view)[0] ?? (overruled ? undefined : view),
    step: /^\d+$/.test(options.step ?? '') ? Number(options.step) : step,
  };
}

export function Sheet({ given, options }: { given: LinkState; options: Options }) {
  const first = firstState(given, options);
  const [state, setState] = useState(first);
  const [schedule, setSchedule] = useState(0);
  const isExercise = options.ask !== undefined;
  const [revealed, setRevealed] = useState(!isExercise);
  const analysis = useAnalysis(state);
  const { catalog, outline, view, answers } = analysis;
  const { text } = state;

  const answer = answers[view];
  const tokens = fresh(outline)?.tokens;
  const [check, run] = [
    view === 'check' ? fresh(answers.check) : undefined,
    view === 'run' ? fresh(answers.run) : undefined,
  ];
  const report = run?.check ?? check;
  const steps: Arrival[] | undefined = run?.arrivals ?? (check?.otherSchedules?.[schedule - 1] ?? check)?.steps;
  const editable = !isExercise && options.editable !== undefined && options.editable !== 'false';
  const listed = isExercise || answer.stale || !options.panels || wordsOf(options.panels).includes('schedule');
  const title = revealed && !editable && tokens && titleIn(text, tokens)?.words;
  const mistake =
    catalog &&
    complaint(
      'properties',
      options.properties,
      catalog.properties.map(({ id }) => id),
    );

  return (
    <CatalogContext.Provider value={catalog ?? emptyCatalog}>
      <HighlightScope subject={`${schedule} ${text}`}>
        <h2 class={classes(title ? 'embed-title' : 'spoken')}>{title || (isExercise ? 'Exercise' : 'A schedule')}</h2>
        {editable && (
          <Editor
            text={text}
            onEdit={(text) => setState({ text, view: state.view === 'run' ? undefined : state.view })}
            tokens={tokens}
            steps={steps}
            diagnostics={answer.status === 'working' ? undefined : answer.diagnostics}
          />
        )}
        {!editable && listed && (tokens || revealed) && (
          <Listing text={text} tokens={tokens ?? []} steps={steps ?? []} bare={!revealed} />
        )}
        <Diagnostics diagnostics={answer.diagnostics} />
        {mistake && <p class="banner">{mistake}</p>}
        {isExercise && catalog && report && (
          <Exercise
            asked={options.ask}
            subject={{ report, run, settings: outline.report?.settings ?? {} }}
            revealed={revealed}
            onReveal={() => setRevealed(true)}
          />
        )}
        {(revealed || answer.stale) && (
          <Result {...{ analysis, options, state, schedule }} onState={setState} onSchedule={setSchedule} />
        )}
        {(revealed || answer.stale) && (
          <p class="embed-foot">
            {editable && text === first.text && <span>You can edit the text.</span>}
            {text !== first.text && (
              <button type="button" class="link" onClick={() => setState(first)}>
                Reset
              </button>
            )}
            <FullPageLink state={state} />
          </p>
        )}
      </HighlightScope>
    </CatalogContext.Provider>
  );
}
