import {
  type CheckReport,
  coresOf,
  describeRecorded,
  describeUnlinearizable,
  type RecordedFormat,
  type Result,
  registerTermOf,
} from 'serialab';
import { FileButton } from '../ui/FileButton';
import { useKept } from '../ui/kept';
import { Prose } from '../ui/text';
import { Diagnostics } from '../views/Diagnostics';
import { Headline } from '../views/Headline';
import { Reason } from '../views/Reason';
import type { TabProps } from '../views/tab';
import { Verdicts } from '../views/Verdicts';
import { CoreSection } from './CoreSection';
import './history.css';
import { Button, choicesOf, Select } from '../ui/controls';
import { confirmInitial, type Job, open, reading, start, task, typeInitial, useJob } from './job';

const formats: Record<RecordedFormat, string> = {
  'jepsen-edn': 'Jepsen EDN',
  'jepsen-json': 'Jepsen JSON',
  'jepsen-log': 'Jepsen’s history.txt',
  'dbcop-json': 'dbcop JSON',
  plume: 'Plume text',
};

function Controls({ file, settings }: Job) {
  const chooseFormat = (format: string) =>
    start({ settings: { ...settings, format: (format || undefined) as RecordedFormat | undefined } });
  const chooseSessions = (choice: string) =>
    start({ settings: { ...settings, sessions: choice ? choice === 'true' : undefined } });
  return (
    <div class="row spread history-drop">
      <p class="row">
        <FileButton class={file ? undefined : 'primary'} onFile={open}>
          {file ? 'Choose another file' : 'Choose a file'}
        </FileButton>
        <span class="hint">or drop one anywhere on the page. It never leaves your browser.</span>
      </p>
      <p class="row">
        <Select aria-label="Session order" value={String(settings.sessions ?? '')} onChoose={chooseSessions}>
          <option value="">Session order from the format</option>
          <option value="true">Session order at every level</option>
          <option value="false">Session order only where named</option>
        </Select>
        {file && (
          <Select
            aria-label="Format"
            value={settings.format ?? ''}
            choices={choicesOf(formats)}
            onChoose={chooseFormat}
          >
            <option value="">Format from the file</option>
          </Select>
        )}
        <label class="row initial">
          Initial value
          <input
            value={settings.initial ?? ''}
            placeholder="nil"
            title="What every register starts with, as the file spells it"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            onInput={({ currentTarget }) => typeInitial(currentTarget.value)}
            onChange={confirmInitial}
          />
        </label>
      </p>
      <p class="hint">
        A session’s transactions must always keep their order at the strong-session and strict levels. At the others{' '}
        {settings.sessions === undefined
          ? 'they must in Plume text and dbcop JSON, and need not in Jepsen’s formats.'
          : settings.sessions
            ? 'they must too.'
            : 'they need not.'}
      </p>
    </div>
  );
}

const Welcome = () => (
  <Headline subject="A recorded history" title="Did your database keep its promise?">
    <p class="reason">
      Check what its clients saw against every isolation level, and get the few transactions behind a violation. It
      reads Jepsen’s EDN, JSON and history.txt, with transactions or compare-and-set registers, and also dbcop JSON and
      Plume text, plain or gzipped.
    </p>
  </Headline>
);

const Working = ({ name, done }: { name: string; done: number }) => (
  <Headline subject={name} title={done < reading ? 'Reading the file' : 'Looking for an order'}>
    <p class="row">
      <progress aria-label="Progress" value={done} />
      <Button onClick={() => task.cancel()}>Cancel</Button>
    </p>
  </Headline>
);

function MoreBudget({ budget }: { budget: number }) {
  const { settings } = useJob();
  return (
    <p class="row banner">
      The budget ran out before everything was decided.
      <Button onClick={() => start({ settings: { ...settings, budget } })}>Try ten times the budget</Button>
    </p>
  );
}

function Outcome({ name, result, onOpen }: { name: string; result: Result<CheckReport>; onOpen: TabProps['onOpen'] }) {
  if (!result.ok || !result.recorded || !result.headline) {
    return (
      <>
        <Headline subject={name} title="This file cannot be checked" />
        <Diagnostics diagnostics={result.diagnostics} isOfFile />
      </>
    );
  }
  const { headline, recorded, exhaustedBudget } = result;
  const [fault, operation] = describeUnlinearizable(recorded) ?? [];
  return (
    <>
      <Headline subject={name} title={headline.title} verdict={headline.verdict}>
        {fault && (
          <p class="reason unlinearizable">
            <Prose text={fault} /> <code>{operation}</code>
          </p>
        )}
        <Reason report={result} />
        <p class="hint">{describeRecorded(result.transactionCount, recorded).join(' ')}</p>
      </Headline>
      <Diagnostics diagnostics={result.diagnostics} isOfFile />
      {exhaustedBudget && <MoreBudget budget={10 * exhaustedBudget} />}
      <Verdicts report={result} title="Verdicts" termOf={(id) => registerTermOf(id, recorded)} />
      {coresOf(recorded).map((core) => (
        <CoreSection
          key={core.level}
          core={core}
          explains={core.anomaly.sentence !== headline.reason}
          onOpen={onOpen}
        />
      ))}
    </>
  );
}

export default function HistoryView({ file, onOpen }: TabProps) {
  const job = useJob(file);
  const { status, subject: name = '', done, result, failure } = useKept(task);
  return (
    <div class="report history" data-history={status}>
      {status === 'idle' && <Welcome />}
      <Controls {...job} />
      {status === 'working' && <Working name={name} done={done} />}
      {result && <Outcome name={name} result={result} onOpen={onOpen} />}
      {(status === 'failed' || status === 'cancelled') && (
        <Headline subject={name} title="No verdict">
          <p class="reason">{failure ?? 'The check was cancelled.'}</p>
          <p>
            <Button onClick={() => start()}>Try again</Button>
          </p>
        </Headline>
      )}
    </div>
  );
}
