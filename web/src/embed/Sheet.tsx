// An embed's text, what the core says of it, and the way to the full page.

import { useEffect, useRef, useState } from 'preact/hooks';
import { type LinkState, type Move, makeLink } from 'serialab';
import { MainFinding } from '../design/later';
import { type Rewrite, type RewriteOptions, rewritten, viewAfter } from '../editor/rewrite';
import { type Direction, type Edit, listenForUndo, UndoButtons, UndoStack } from '../editor/undo';
import { properties } from '../lab/catalog';
import {
  decisionOf,
  fresh,
  isOnlyDefinition,
  scheduleOf,
  stepsOf,
  useAnswer,
  useAnswers,
  views,
} from '../lab/useAnswer';
import { ScriptView, useScriptViewAhead } from '../script/later';
import { LinkButton } from '../ui/controls';
import { HighlightScope } from '../ui/highlight';
import { lazy } from '../ui/lazy';
import { useResolved } from '../ui/resolved';
import { complaint, wordsOf } from '../ui/words';
import { AnsweredView } from '../views/Answered';
import { Diagnostics } from '../views/Diagnostics';
import { GraphScope } from '../views/Figures';
import { Held, isLongWork } from '../views/Held';
import { CompareView, SqlView } from '../views/later';
import { RunContext } from '../views/Reason';
import { ScheduleSwitch } from '../views/ScheduleSwitch';
import { Listing } from './Listing';
import { type Options, scheduleEvent } from './options';
import { CheckPanels, RunPanels } from './Panels';
import { site } from './site';

const Editor = lazy(async () => (await import('../editor/Editor')).Editor);
const Parts = lazy(async () => (await import('../exercise/Parts')).Parts);

const scriptPanels = ['headline', 'trace', 'locks', 'outcome'];

const isEditable = ({ ask, editable }: Options) => ask === undefined && editable !== undefined && editable !== 'false';

function useAnalysis(state: LinkState) {
  const { text, view: chosen } = state;
  const outline = useAnswer('outline', text);
  const { script, protocol } = outline.report ?? {};
  const ofSteps = script || protocol !== undefined ? 'run' : 'check';
  const usual = isOnlyDefinition(outline.report) ? 'design' : ofSteps;
  const view = views.find((name) => name === chosen && (!script || name === 'compare')) ?? usual;
  useScriptViewAhead(state.text);
  return { outline, view, ...useAnswers(state, outline, (name) => name === view) };
}

function FullPageLink({ state }: { state: LinkState }) {
  const href = useResolved(() => makeLink(site.href, state).catch(() => undefined), [state]);
  return (
    <a href={href ?? site.href} target="_blank" rel="noopener">
      Open in Serialab<span class="spoken"> (in a new tab)</span>
    </a>
  );
}

interface ResultProps {
  analysis: ReturnType<typeof useAnalysis>;
  options: Options;
  state: LinkState;
  onState(state: LinkState): void;
  /** Another view has taken the place of the one that was clicked in. */
  onOpened(): void;
}

function Result({ analysis: { view, answers, schedule }, options, state, onState, onOpened }: ResultProps) {
  // A stale result is not drawn again, and its handlers must not bring back the text that it was of.
  const now = useRef(state);
  now.current = state;
  const [refusal, setRefusal] = useState<{ text: string; message?: string } | undefined>(undefined);
  function change(changes: Partial<LinkState>) {
    now.current = { ...now.current, ...changes };
    onState(now.current);
  }
  async function rewrite<Name extends Rewrite>(name: Name, settings: RewriteOptions<Name>, view?: string) {
    const refuse = ({ message }: Error) => void setRefusal({ text: now.current.text, message });
    const result = await rewritten(() => now.current.text, name, settings).catch(refuse);
    if (result) change({ text: result.text, view, step: undefined });
    return result;
  }
  const runUnder = async (value: string) =>
    (await rewrite('withSetting', { name: 'protocol', value }, 'run')) && onOpened();
  function open({ text, view }: LinkState) {
    change({ text, view, step: undefined });
    onOpened();
  }
  const move = async (move: Move) => (await rewrite('moveStep', move, now.current.view))?.position;

  // A headline about another property would only confuse an exercise's answer.
  const ofExercise = view === 'run' ? 'trace timeline graph' : 'timeline graph';
  const panels = wordsOf(options.panels || (options.ask === undefined ? '' : ofExercise));
  const choice = {
    schedule,
    panels: panels.length > 0 ? panels : undefined,
    properties: wordsOf(options.properties),
    onMove: isEditable(options) ? move : undefined,
  };
  const { step, graph } = state;
  const playback = { step, onStep: (step: number) => change({ step }) };
  // A new function would have every reader of the context drawn again with each key.
  const [openRun] = useState(() => runUnder);
  return (
    <RunContext.Provider value={openRun}>
      {refusal?.text === state.text && (
        <p class="banner" role="alert">
          {refusal.message}
        </p>
      )}
      <GraphScope graph={graph} onChoose={(graph) => change({ graph })}>
        <AnsweredView
          {...{ view, answers }}
          place={view === 'run' ? step : schedule}
          draw={{
            check: (report) => <CheckPanels report={report} {...choice} />,
            run: (report) =>
              report.statements ? (
                <ScriptView report={report} {...playback} {...choice} panels={choice.panels ?? scriptPanels} />
              ) : (
                <RunPanels report={report} {...playback} {...choice} />
              ),
            compare: (report) => <CompareView report={report} onOpen={runUnder} />,
            sql: (report) => <SqlView report={report} />,
            design: (report) => <MainFinding report={report} onOpen={open} />,
          }}
        />
      </GraphScope>
    </RunContext.Provider>
  );
}

const countIn = (option = '') => (/^\d+$/.test(option) ? Number(option) : undefined);

function firstState({ text, view, step, schedule, graph, options: settings }: LinkState, options: Options): LinkState {
  // A link's view gives way to a protocol that it would not show, and to an exercise.
  const overruled = (options.protocol && view === 'check') || options.ask !== undefined;
  // A game's step counts its moves, and not events.
  const played = view === 'scheduler' || view === 'order' ? undefined : step;
  return {
    text,
    view: wordsOf(options.view)[0] ?? (overruled ? undefined : view),
    step: countIn(options.step) ?? played,
    schedule: countIn(options.schedule) ?? schedule,
    graph: wordsOf(options.graph)[0] ?? graph,
    options: view === 'design' ? settings : undefined,
  };
}

function useUndoable(first: LinkState) {
  const [state, show] = useState(first);
  const [undos] = useState(() => new UndoStack<LinkState>());
  const now = useRef(state);
  function set(next = now.current) {
    now.current = next;
    show(next);
  }
  function setState(next: LinkState, continues?: boolean) {
    undos.record(now.current, next, continues);
    set(next);
  }
  return { state, setState, has: undos.has, go: (direction: Direction) => set(undos.go(direction, now.current)) };
}

function OpenSheet({ first, options }: { first: LinkState; options: Options }) {
  const { state, setState, ...undo } = useUndoable(first);
  const heading = useRef<HTMLHeadingElement>(null);
  const isExercise = options.ask !== undefined;
  const analysis = useAnalysis(state);
  const { outline, view, answers, labels, schedule } = analysis;
  const { text } = state;
  // Each labelled schedule is an exercise of its own.
  const [answered, setAnswered] = useState<number[]>([]);
  const revealed = !isExercise || answered.includes(schedule);
  // The title, the comments and the order may be about any of them.
  const bare = isExercise && !(revealed && labels.every((_, index) => answered.includes(index)));
  function choose(schedule: number) {
    setState({ ...state, schedule, step: undefined });
    heading.current?.dispatchEvent(new CustomEvent(scheduleEvent, { detail: schedule, bubbles: true, composed: true }));
  }

  const onEdit = (text: string, edit: Edit) =>
    setState({ ...state, text, step: undefined, ...viewAfter(edit, view, outline.report) }, edit.continues);

  const answer = answers[view];
  const read = fresh(outline);
  const run = view === 'run' ? fresh(answers.run) : undefined;
  const written = fresh(answers.check);
  const report = run?.check ?? (written && scheduleOf(written, schedule));
  const steps = stepsOf(answers, view, schedule);
  const editable = isEditable(options);
  // The keys are those of the page around, unless the focus is in the embed.
  useEffect(() => (editable ? listenForUndo(heading.current?.parentNode as Node, undo.go) : undefined), []);
  const listed = isExercise || answer.stale || !options.panels || wordsOf(options.panels).includes('schedule');
  const title = !bare && !editable && read?.title;
  // Until its own arrives, the last result may be that of a part which is still to be answered.
  const isOfOtherPart = isExercise && answer.status === 'working';
  const mistake =
    complaint(
      'properties',
      options.properties,
      properties.map(({ id }) => id),
    ) ??
    (text === first.text && labels.length > 0 && complaint('schedule', options.schedule, Object.keys(labels)));

  return (
    <HighlightScope subject={`${schedule} ${text}`}>
      <h2 ref={heading} tabIndex={-1} class={title ? 'embed-title' : 'spoken'}>
        {title ||
          (isExercise
            ? 'Exercise'
            : outline.report?.script
              ? 'A SQL script'
              : view === 'design'
                ? 'A protocol'
                : 'A schedule')}
      </h2>
      {editable && import.meta.env.SSR && (
        <div class="editor">
          <Listing text={text} outline={read} steps={steps ?? []} />
        </div>
      )}
      {editable && !import.meta.env.SSR && (
        <Editor
          text={text}
          onEdit={onEdit}
          tokens={read?.tokens}
          steps={steps}
          script={outline.report?.script}
          definition={outline.report?.definition}
          decision={view === 'run' ? decisionOf(answers, state.step) : undefined}
          diagnostics={answer.status === 'working' ? undefined : answer.diagnostics}
        />
      )}
      {!editable && listed && (read || !bare) && <Listing text={text} outline={read} steps={steps ?? []} bare={bare} />}
      <Diagnostics diagnostics={answer.diagnostics} />
      {mistake && <p class="banner">{mistake}</p>}
      <ScheduleSwitch labels={labels} chosen={schedule} onChoose={choose} />
      {isExercise && (
        <Parts
          {...{ text, schedule, answered }}
          asked={options.ask}
          subject={report && { report, run }}
          onReveal={(schedule) => setAnswered((before) => [...before, schedule])}
        />
      )}
      {(revealed || answer.stale) && !isOfOtherPart && (
        <>
          <Result {...{ analysis, options, state }} onState={setState} onOpened={() => heading.current?.focus()} />
          <p class="embed-foot">
            {editable &&
              (undo.has('undo') || undo.has('redo') ? (
                <span class="row">
                  <UndoButtons {...undo} />
                </span>
              ) : (
                <span>You can edit the text.</span>
              ))}
            {(text !== first.text || (state.view === 'run' && first.view === 'check')) && (
              <LinkButton onClick={() => setState(first)}>Reset</LinkButton>
            )}
            <FullPageLink state={state} />
          </p>
        </>
      )}
    </HighlightScope>
  );
}

export function Sheet({ given, options }: { given: LinkState; options: Options }) {
  const first = firstState(given, options);
  const [isHeld, setHeld] = useState(isLongWork(first));
  return isHeld ? (
    <Held text={first.text} onStart={() => setHeld(false)} />
  ) : (
    <OpenSheet first={first} options={options} />
  );
}
