import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ChoiceOptions, Move, OpenedLink, ScriptOutline } from 'serialab';
import { DefinitionHelp, DesignView } from '../design/later';
import { Editor, type EditorHandle } from '../editor/Editor';
import { viewAfter } from '../editor/rewrite';
import { type Edit, listenForUndo, UndoButtons } from '../editor/undo';
import { openAddress } from '../gallery/address';
import { findProtocol, protocols } from '../lab/catalog';
import { decisionOf, fresh, isOnlyDefinition, stepsOf, useAnswer, useAnswers, views } from '../lab/useAnswer';
import { CopyAsMarkdown, ScriptHelp, ScriptView, useScriptViewAhead } from '../script/later';
import { Button, LinkButton } from '../ui/controls';
import { HighlightScope } from '../ui/highlight';
import { IconButton } from '../ui/Icon';
import { lazy } from '../ui/lazy';
import { keepOffline } from '../ui/offline';
import { classes } from '../ui/text';
import { AnsweredView } from '../views/Answered';
import { Blank } from '../views/Blank';
import { CheckView } from '../views/CheckView';
import { Diagnostics } from '../views/Diagnostics';
import { SettingContext } from '../views/Evidence';
import { GraphScope } from '../views/Figures';
import { Headline } from '../views/Headline';
import { Held, isLongWork } from '../views/Held';
import { CompareView, SqlView } from '../views/later';
import { RunContext } from '../views/Reason';
import { RunView } from '../views/RunView';
import { ScheduleSwitch } from '../views/ScheduleSwitch';
import { Divider } from './Divider';
import { Masthead } from './Masthead';
import { moreViews } from './moreViews';
import { NotationHelp, ReadAs } from './Reading';
import { Conventions, ProtocolCards, ProtocolPicker, ProtocolRule, ScriptPicker } from './Settings';
import { scriptViews, Tabs } from './Tabs';
import { useArrival } from './useArrival';
import { useChosenLabel } from './useChosenLabel';
import { useFiles } from './useFiles';
import { type SheetControl, useSheet } from './useSheet';

const nothing: never[] = [];
const tabViews = new Map(moreViews.map(({ tab, load }) => [tab, lazy(async () => (await load()).default)]));

/** What the core says of the text, as far as the open view needs it. */
function useAnalysis({ sheet }: SheetControl) {
  const blank = sheet.text.trim() === '';
  const held = !!sheet.isUnasked && isLongWork(sheet);
  const outline = useAnswer('outline', sheet.text, {}, !held);
  useScriptViewAhead(sheet.text);
  const settings = outline.report?.settings ?? {};
  const script = blank ? undefined : outline.report?.script;
  const reading = script?.protocol ?? outline.report?.protocol;
  const hasLine = reading !== undefined;
  const protocol = findProtocol(reading);
  const definition = blank ? undefined : outline.report?.definition;
  const applies = (name: string) => name === sheet.view && (!script || scriptViews.includes(name));
  const more = moreViews.find(({ id, wide }) => (wide ? id === sheet.view : applies(id)));
  // While a protocol's name is half typed, the view stays, and so does its last result.
  const implied = useRef<'run' | 'check' | 'design'>('check');
  if (definition) implied.current = isOnlyDefinition(outline.report) ? 'design' : 'run';
  else if (protocol || !hasLine) implied.current = protocol ? 'run' : 'check';
  // Beside another tab, a script's errors and notices are those of its run.
  const behindMore = script && !more?.wide ? 'run' : 'check';
  const view = views.find(applies) ?? (more ? behindMore : implied.current);
  const possible = {
    check: true,
    run: hasLine,
    compare: true,
    sql: protocol?.entry.hasSql ?? (hasLine && !definition),
    design: !!definition,
  };
  // The editor has its steps and errors from `check`, unless a run gives them.
  const needsCheck =
    !more?.wide && !(view === 'run' && possible.run) && !(view === 'design' && isOnlyDefinition(outline.report));
  const answered = useAnswers(
    sheet,
    outline,
    (name) => !blank && !held && (name === 'check' ? needsCheck : name === view && possible[name]),
  );
  return { blank, held, outline, script, definition, settings, protocol, more, view, possible, ...answered };
}

interface Props {
  control: SheetControl;
  analysis: ReturnType<typeof useAnalysis>;
}

function Desk({ control, analysis }: Props) {
  const { blank, outline, script, definition, more, view, possible, answers, schedule } = analysis;
  const editor = useRef<EditorHandle>(null);
  const answer = possible[view] ? answers[view] : answers.check;
  const diagnostics = blank ? nothing : answer.diagnostics;
  const plain = outline.report?.plain;
  const viewAfterPick = (usual: string) => more?.id ?? (view === 'sql' || view === 'design' || script ? view : usual);
  const rewrite = (text: string) => control.edit(text, { replaces: true }, { schedule, graph: control.sheet.graph });
  // A script with a protocol line that has been replaced, or deleted to make room for a paste.
  const replaced = useRef<ScriptOutline>(undefined);
  function onEdit(text: string, edit: Edit) {
    if (edit.replaces && outline.report?.protocol && script) replaced.current = script;
    control.edit(text, edit, viewAfter(edit, more?.id ?? view, outline.report));
    if (edit.pastes && replaced.current) control.inheritProtocol(replaced.current);
    if (text.trim()) replaced.current = undefined;
  }
  function startNew() {
    replaced.current = undefined;
    control.open({ text: '' });
    editor.current?.select({ from: 0, to: 0 });
  }
  async function startSql() {
    const example = await openAddress('#example=sql-double-booking');
    // On a phone the result would push the editor out of view.
    if (example?.ok) control.open({ text: example.text }, 'an example in SQL. Paste your own over it', { scroll: 0 });
    else if (example) control.refuse(example.message);
  }
  const picker = {
    reading: outline.report?.protocol,
    onPick: (value: string) => control.set('protocol', value, viewAfterPick(value || definition ? 'run' : 'check')),
    onChoose: (choice: ChoiceOptions) => control.setChoice(choice, viewAfterPick('run')),
  };
  // Where the editor is hidden, so would be what the keys undo.
  useLayoutEffect(() => (more?.wide ? undefined : listenForUndo(window, control.go)), [more?.wide]);
  return (
    <section class="desk" aria-label="Schedule and settings">
      <div class="row tools">
        <Button onClick={startNew}>New</Button>
        {!script && <Button onClick={startSql}>Find a race in SQL</Button>}
        <UndoButtons has={control.has} go={control.go} />
      </div>
      <Editor
        text={control.sheet.text}
        onEdit={onEdit}
        tokens={fresh(outline)?.tokens}
        steps={stepsOf(answers, view, schedule)}
        diagnostics={answer.status === 'working' && !blank ? undefined : diagnostics}
        script={script}
        definition={definition}
        decision={view === 'run' && !more ? decisionOf(answers, control.sheet.step) : undefined}
        handle={editor}
      />
      <Diagnostics diagnostics={diagnostics} onSelect={(span) => editor.current?.select(span)} />
      {control.unsaved && (
        <p class="hint">This browser is not keeping drafts. Use Share to keep your text as a link or a file.</p>
      )}
      {plain && <ReadAs plain={plain} onRewrite={() => fresh(outline) && rewrite(plain)} />}
      {script ? (
        <ScriptPicker {...picker} script={script} onAfterError={(value) => control.set('on error', value)} />
      ) : (
        <ProtocolPicker
          {...picker}
          own={definition?.name}
          onTemplate={control.openTemplate}
          onDesign={() => control.openView('design')}
        />
      )}
    </section>
  );
}

function Reference({ control, analysis: { protocol, script, definition, settings } }: Props) {
  return (
    <section class="reference" aria-label="Conventions and help">
      {protocol && <ProtocolRule id={protocol.entry.id} />}
      {definition && <DefinitionHelp />}
      {!script && <Conventions settings={settings} onSet={control.set} />}
      {script ? <ScriptHelp /> : <NotationHelp />}
    </section>
  );
}

function MoreView({ control, analysis: { more, schedule }, file }: Props & { file?: File }) {
  const View = more && tabViews.get(more.tab);
  if (!View) return null;
  const { text, step, options } = control.sheet;
  return (
    <View
      {...{ text, schedule, step, options, file }}
      view={more.id}
      onOpen={more.wide ? control.open : control.openWitness}
      onShow={more.id === 'scheduler' ? control.showPlayed : control.show}
      onEdit={(text) => {
        control.edit(text, {}, { view: more.id });
        control.reveal();
      }}
      onOptions={control.setOptions}
      onOrder={control.setOrder}
      onMove={(move, step) => control.play({ ...move, schedule }, step)}
    />
  );
}

function OpenView({ control, analysis }: Props) {
  const { blank, outline, view, possible, answers, schedule } = analysis;
  const { step, text, options } = control.sheet;
  const playback = {
    step,
    onStep: (step: number) => control.show({ step }),
    onMove: (move: Move) => control.move({ ...move, schedule }),
  };
  if (view === 'design') {
    const answer = outline.report && !possible.design ? undefined : answers.design;
    const handlers = { onOptions: control.setOptions, onOpen: control.open, onTemplate: control.openTemplate };
    return <DesignView {...{ text, options, answer }} {...handlers} />;
  }
  if (blank) return <Blank />;
  if (outline.report && !possible[view]) {
    const isSql = view === 'sql';
    return (
      <>
        <Headline
          subject={isSql ? 'The schedule as SQL' : 'The schedule as an order of arrival'}
          title={isSql ? 'For which database?' : 'Which protocol should run it?'}
        />
        <ProtocolCards
          entries={protocols.filter(({ hasSql }) => hasSql || !isSql)}
          onPick={(id) => control.set('protocol', id).then(control.reveal)}
        />
      </>
    );
  }
  return (
    <AnsweredView
      view={possible[view] ? view : 'check'}
      answers={answers}
      place={view === 'run' ? step : schedule}
      draw={{
        check: (report) => (
          <CheckView
            report={report}
            schedule={schedule}
            onMove={control.move}
            onArrange={() => control.openView('order')}
          />
        ),
        run: (report) =>
          report.statements ? (
            <ScriptView report={report} {...playback} onExplore={() => control.openView('explore')}>
              <CopyAsMarkdown text={text} />
            </ScriptView>
          ) : (
            <RunView report={report} {...playback} />
          ),
        compare: (report) => <CompareView report={report} onOpen={control.openRun} />,
        sql: (report) => (
          <SqlView report={report} onOpen={(text) => control.open({ text }, 'the schedule as a SQL script')} />
        ),
      }}
    />
  );
}

function MessageBar({ control: { message, goBack, dismiss } }: { control: SheetControl }) {
  if (!message) return null;
  return (
    <div class={classes('message', message.isError && 'error')} role={message.isError ? 'alert' : 'status'}>
      <span>{message.text}</span>
      {!message.isError && <LinkButton onClick={goBack}>Go back</LinkButton>}
      <IconButton icon="violated" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function Playground({ link }: { link?: OpenedLink }) {
  const control = useSheet(link);
  const analysis = useAnalysis(control);
  const { text, graph } = control.sheet;
  const { dropped, openFile } = useFiles(control);
  const outline = fresh(analysis.outline);
  useArrival(control);
  useChosenLabel(control, outline?.labels);
  const { more, script, labels, schedule } = analysis;
  const view = more?.id ?? analysis.view;
  // The first result comes before the rest of the site is fetched.
  const isLoaded = !!analysis.outline.report;
  useEffect(() => void (isLoaded && setTimeout(keepOffline, 1000)), [isLoaded]);
  const subject = {
    text,
    outline,
    isScript: !!script,
    isDesign: view === 'design',
    schedule,
    graph,
    step: view === 'run' ? control.sheet.step : undefined,
    isRun: !more && (view === 'run' || view === 'sql') && analysis.possible.run,
  };
  const schedules = {
    labels: analysis.blank || analysis.held || more?.wide || script || view === 'design' ? nothing : labels,
    chosen: schedule,
    onChoose: (index: number) => control.show({ schedule: index || undefined, label: labels[index], step: undefined }),
  };
  // A new function would have every reader of the context drawn again with each key.
  const [{ set, openRun }] = useState(control);
  const props = { control, analysis };
  return (
    <SettingContext.Provider value={set}>
      <HighlightScope subject={`${view} ${schedule} ${text}`}>
        <Masthead
          state={control.sheet}
          subject={subject}
          schedules={schedules}
          onOpen={control.open}
          onFile={openFile}
        />
        <main class={classes('playground', more?.wide && 'wide', (script || analysis.definition) && 'of-code')}>
          <MessageBar control={control} />
          <div class="side">
            <Desk {...props} />
            <Reference {...props} />
          </div>
          <Divider sheet={control.sheet} />
          <Tabs
            view={view}
            isScript={!!script}
            hasDefinition={!!analysis.definition}
            onOpen={(view) => control.show({ view, step: undefined, isUnasked: false })}
          >
            <ScheduleSwitch {...schedules} />
            <RunContext.Provider value={openRun}>
              <GraphScope graph={graph} onChoose={(graph) => control.show({ graph })}>
                {analysis.held ? (
                  <Held text={text} onStart={() => control.show({ isUnasked: false })} />
                ) : more ? (
                  <MoreView {...props} file={dropped?.view === view ? dropped.file : undefined} />
                ) : (
                  <OpenView {...props} />
                )}
              </GraphScope>
            </RunContext.Provider>
          </Tabs>
        </main>
      </HighlightScope>
    </SettingContext.Provider>
  );
}
