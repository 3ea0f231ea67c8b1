import { useEffect, useRef, useState } from 'preact/hooks';
import type { Arrival, OpenedLink } from 'serialab';
import { Editor, type EditorHandle } from '../editor/Editor';
import { CatalogContext, emptyCatalog, findProtocol } from '../lab/catalog';
import { type Answer, useAnswer, useCatalog } from '../lab/useAnswer';
import { HighlightScope } from '../ui/highlight';
import { IconButton } from '../ui/Icon';
import { lazy } from '../ui/lazy';
import { keepOffline } from '../ui/offline';
import { classes, count } from '../ui/text';
import { Answered } from '../views/Answered';
import { Blank } from '../views/Blank';
import { CheckView, schedulesOf } from '../views/CheckView';
import { CompareView } from '../views/CompareView';
import { Diagnostics } from '../views/Diagnostics';
import { SettingContext } from '../views/Evidence';
import { Headline } from '../views/Headline';
import { RunView } from '../views/RunView';
import { SqlView } from '../views/SqlView';
import { Masthead } from './Masthead';
import { moreViews } from './moreViews';
import { NotationHelp, ReadAs } from './Reading';
import { Conventions, ProtocolCards, ProtocolPicker, ProtocolRule } from './Settings';
import { Tabs, views } from './Tabs';
import { useFiles } from './useFiles';
import { type SheetControl, useSheet } from './useSheet';

const fresh = <T,>({ status, report }: Answer<T>) => (status === 'fresh' ? report : undefined);
const nothing: never[] = [];
const tabViews = new Map(moreViews.map(({ tab, load }) => [tab, lazy(async () => (await load()).default)]));
/** A link with more characters than this waits for a click, as the work could take seconds. */
const unaskedLimit = (view?: string) => (view === 'compare' ? 20_000 : 200_000);

/** What the core says of the text, as far as the open view needs it. */
function useAnalysis({ sheet }: SheetControl) {
  const { text } = sheet;
  const [attempt, setAttempt] = useState(0);
  const question = { text, attempt };
  const catalog = useCatalog(question) ?? emptyCatalog;
  const blank = text.trim() === '';
  const held = !!sheet.isUnasked && text.length > unaskedLimit(sheet.view);
  const outline = useAnswer('outline', question, !held);
  const settings = outline.report?.settings ?? {};
  const protocol = findProtocol(catalog, settings.protocol);
  const more = moreViews.find(({ id }) => id === sheet.view);
  // While a protocol's name is half typed, the view stays, and so does its last result.
  const implied = useRef<'run' | 'check'>('check');
  if (protocol || !settings.protocol) implied.current = protocol ? 'run' : 'check';
  const view = views.find((name) => name === sheet.view) ?? (more ? 'check' : implied.current);
  const possible = { check: true, run: !!settings.protocol, compare: true, sql: !!protocol?.entry.hasSql };
  const wanted = (name: typeof view) => view === name && possible[name] && !blank && !held;
  const answers = {
    run: useAnswer('run', question, wanted('run')),
    compare: useAnswer('compare', question, wanted('compare')),
    sql: useAnswer('sql', question, wanted('sql')),
    check: useAnswer('check', question, !blank && !held && !more?.wide && !wanted('run')),
  };
  return {
    catalog,
    blank,
    held,
    outline,
    settings,
    protocol,
    more,
    view,
    possible,
    answers,
    retry: () => setAttempt(attempt + 1),
  };
}

interface Props {
  control: SheetControl;
  analysis: ReturnType<typeof useAnalysis>;
  /** Which of several labelled schedules is shown. */
  schedule: number;
}

function Desk({ control, analysis, schedule }: Props) {
  const { blank, outline, protocol, more, view, possible, answers } = analysis;
  const editor = useRef<EditorHandle>(null);
  const answer = possible[view] ? answers[view] : answers.check;
  const diagnostics = blank ? nothing : answer.diagnostics;
  const check = fresh(answers.check);
  const written = check && ((view === 'check' && schedulesOf(check)[schedule]) || check).steps;
  const steps: Arrival[] | undefined = (view === 'run' && fresh(answers.run)?.arrivals) || written;
  const plain = outline.report?.plain;
  const pick = (value: string) =>
    control.set('protocol', value, more?.id ?? (view === 'sql' ? view : value ? 'run' : 'check'));
  return (
    <section class="desk" aria-label="Schedule and settings">
      <Editor
        text={control.sheet.text}
        onEdit={control.edit}
        tokens={fresh(outline)?.tokens}
        steps={steps}
        diagnostics={answer.status === 'working' && !blank ? undefined : diagnostics}
        handle={editor}
      />
      <Diagnostics diagnostics={diagnostics} onSelect={(span) => editor.current?.select(span)} />
      {control.unsaved && (
        <p class="hint">This browser is not keeping drafts. Use Share to keep your text as a link or a file.</p>
      )}
      {plain && <ReadAs plain={plain} onRewrite={() => fresh(outline) && control.edit(plain)} />}
      <ProtocolPicker chosen={protocol} onPick={pick} />
    </section>
  );
}

function Reference({ control, analysis: { protocol, settings } }: Omit<Props, 'schedule'>) {
  return (
    <section class="reference" aria-label="Conventions and help">
      {protocol && <ProtocolRule entry={protocol.entry} />}
      <Conventions settings={settings} onSet={control.set} />
      <NotationHelp />
    </section>
  );
}

function MoreView({ control, analysis: { more, settings }, file }: Props & { file?: File }) {
  const View = more && tabViews.get(more.tab);
  if (!View) return null;
  const { text, step } = control.sheet;
  return (
    <View
      {...{ text, step, file }}
      view={more.id}
      protocol={settings.protocol}
      onOpen={control.open}
      onShow={control.show}
      onMove={control.move}
    />
  );
}

const Held = ({ control }: Props) => (
  <Headline subject="Nothing has been started" title="This link holds a long text">
    <p class="reason">Checking its {count(control.sheet.text.length)} characters may take a while.</p>
    <p class="outcome">
      <button type="button" class="primary" onClick={() => control.show({ isUnasked: false })}>
        Check it
      </button>
    </p>
  </Headline>
);

function OpenView({ control, analysis, schedule, onSchedule }: Props & { onSchedule(index: number): void }) {
  const { catalog, blank, view, possible, answers, retry } = analysis;
  if (blank) return <Blank />;
  if (!possible[view]) {
    const isSql = view === 'sql';
    return (
      <>
        <Headline
          subject={isSql ? 'The schedule as SQL' : 'The schedule as an order of arrival'}
          title={isSql ? 'For which database?' : 'Which protocol should run it?'}
        />
        <ProtocolCards
          entries={catalog.protocols.filter(({ hasSql }) => hasSql || !isSql)}
          onPick={(id) => control.set('protocol', id)}
        />
      </>
    );
  }
  switch (view) {
    case 'check':
      return (
        <Answered answer={answers.check} place={schedule} onRetry={retry}>
          {(report) => (
            <CheckView
              report={report}
              chosen={schedule}
              onChoose={onSchedule}
              onMove={(from, to) => control.move({ from, to, schedule: schedulesOf(report)[schedule] ? schedule : 0 })}
              onArrange={() => control.show({ view: 'order' })}
            />
          )}
        </Answered>
      );
    case 'run':
      return (
        <Answered answer={answers.run} place={control.sheet.step} onRetry={retry}>
          {(report) => <RunView report={report} step={control.sheet.step} onStep={(step) => control.show({ step })} />}
        </Answered>
      );
    case 'compare':
      return (
        <Answered answer={answers.compare} onRetry={retry}>
          {(report) => <CompareView report={report} onOpen={(protocol) => control.set('protocol', protocol, 'run')} />}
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

function MessageBar({ control: { message, undo, dismiss } }: { control: SheetControl }) {
  if (!message) return null;
  return (
    <div class={classes('message', message.isError && 'error')} role={message.isError ? 'alert' : 'status'}>
      <span>{message.text}</span>
      {message.undo && (
        <button type="button" class="link" onClick={undo}>
          Undo
        </button>
      )}
      <IconButton icon="violated" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function Playground({ link }: { link?: OpenedLink }) {
  const control = useSheet(link);
  const analysis = useAnalysis(control);
  const [schedule, setSchedule] = useState(0);
  const { text, step } = control.sheet;
  const { dropped, openFile } = useFiles(control);
  const { more } = analysis;
  const view = more?.id ?? analysis.view;
  // The first result comes before the rest of the site is fetched.
  const isLoaded = analysis.catalog !== emptyCatalog;
  useEffect(() => void (isLoaded && setTimeout(keepOffline, 1000)), [isLoaded]);
  const subject = { text, schedule, isRun: !more && (view === 'run' || view === 'sql') && analysis.possible.run };
  const props = { control, analysis, schedule };
  return (
    <CatalogContext.Provider value={analysis.catalog}>
      <SettingContext.Provider value={control.set}>
        <HighlightScope subject={`${view} ${schedule} ${text}`}>
          <Masthead
            state={{ text, view: control.sheet.view, step }}
            subject={subject}
            onOpen={control.open}
            onFile={openFile}
          />
          <main class={classes('playground', more?.wide && 'wide')}>
            <MessageBar control={control} />
            <div class="side">
              <Desk {...props} />
              <Reference {...props} />
            </div>
            <Tabs view={view} onOpen={(view) => control.show({ view, step: undefined, isUnasked: false })}>
              {analysis.held ? (
                <Held {...props} />
              ) : more ? (
                <MoreView {...props} file={dropped?.view === view ? dropped.file : undefined} />
              ) : (
                <OpenView key={view} {...props} onSchedule={setSchedule} />
              )}
            </Tabs>
          </main>
        </HighlightScope>
      </SettingContext.Provider>
    </CatalogContext.Provider>
  );
}
