// Every interleaving of the text's transactions. A small text is explored as it is typed, and a large one on request.
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import type { ExploreOptions, ExploreReport, Result } from 'serialab';
import { CatalogContext, grouped } from '../lab/catalog';
import { ask } from '../lab/client';
import type { ViewProps } from '../playground/moreViews';
import { classes, count } from '../ui/text';
import { Headline } from '../views/Headline';
import { Refusal, RunForm, SelectField } from './controls';
import { Exploration } from './Exploration';
import { Kept, Task, useKept } from './task';
import './explore.css';

type Property = NonNullable<ExploreOptions['property']>;

/** About a tenth of a second, which is all that a link or a keystroke may start. */
const glanceBudget = 80_000;

const settings = new Kept<{ property?: Property; levels: boolean }>({ levels: false });
const task = new Task<ExploreReport>();

const isFinal = ({ complete, hasAnomalies, levels = [] }: ExploreReport) =>
  complete && hasAnomalies && levels.every((engine) => engine.levels.every((level) => level.allCommit !== undefined));

interface Glance {
  subject?: string;
  result?: Result<ExploreReport>;
  failure?: string;
}

function useGlance(text: string, options: ExploreOptions, subject: string): Glance {
  const [glance, setGlance] = useState<Glance>({});
  useLayoutEffect(() => {
    const superseded = new AbortController();
    ask('explore', [text, { ...options, budget: glanceBudget }], superseded.signal)
      .then(
        (result) => ({ result }),
        (error: Error) => ({ failure: error.message }),
      )
      .then((answer) => superseded.signal.aborted || setGlance({ subject, ...answer }));
    return () => superseded.abort();
  }, [subject]);
  return glance;
}

function Question({ property, hasInvariants }: { property: Property; hasInvariants: boolean }) {
  const { properties } = useContext(CatalogContext);
  const { levels } = useKept(settings);
  return (
    <div class="fields question">
      <SelectField
        label="Property to count"
        value={property}
        onChange={(id) => settings.update({ property: id as Property })}
      >
        {hasInvariants && <option value="invariants">The invariants</option>}
        {grouped(properties).map(([heading, entries]) => (
          <optgroup key={heading} label={heading}>
            {entries.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
      </SelectField>
      {property !== 'invariants' && (
        <label class="tick">
          <input type="checkbox" checked={levels} onChange={() => settings.update({ levels: !levels })} />
          Try the levels of PostgreSQL and MySQL too
        </label>
      )}
    </div>
  );
}

export default function ExploreView({ text, onOpen }: ViewProps) {
  const chosen = useKept(settings);
  const hasInvariants = /^\s*invariant\b/im.test(text);
  const usual = hasInvariants ? 'invariants' : 'serializable';
  const property = chosen.property === 'invariants' ? usual : (chosen.property ?? usual);
  const options: ExploreOptions = { property, levels: chosen.levels || property === 'invariants' };
  const subject = JSON.stringify([text, options]);
  const glance = useGlance(text, options, subject);
  const long = useKept(task);
  const state = long.subject === subject ? long : { status: 'idle' as const, done: 0, result: undefined };
  useLayoutEffect(() => void (task.value.subject === subject || task.cancel()), [subject]);

  const glimpsed = glance.result?.ok ? glance.result : undefined;
  const report = state.result ?? (glimpsed && isFinal(glimpsed) ? glimpsed : undefined);
  const refusal = glance.failure ?? (glance.result?.ok === false ? glance.result.diagnostics[0]?.message : undefined);
  const status = glance.subject === subject || state.result ? 'fresh' : 'working';
  return (
    <div class="report explore" data-subject="exploration" data-status={status}>
      <Question property={property} hasInvariants={hasInvariants} />
      <div class={classes(status === 'working' && 'stale')}>
        {report && <Exploration report={report} onOpen={(text) => onOpen({ text, view: 'run' }, 'an interleaving')} />}
        {!report && glimpsed && (
          <>
            <Headline subject={glimpsed.protocolName} title={`${count(glimpsed.interleavings)} interleavings`}>
              <p class="reason">That is more than can be counted as you type. You can go on editing while it runs.</p>
            </Headline>
            <RunForm
              label="Explore them all"
              state={state}
              onStart={() => task.start(subject, (call) => call('explore', [text, options]))}
              onCancel={() => task.cancel()}
            />
          </>
        )}
        {!report && refusal && <Refusal message={refusal} />}
        {glimpsed?.diagnostics.map(({ message }) => (
          <p key={message} class="hint notice">
            {message}
          </p>
        ))}
      </div>
    </div>
  );
}
