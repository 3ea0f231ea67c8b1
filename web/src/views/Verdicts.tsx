// The only place that sets `data-property`, so that each verdict is on the page once.
import { useId, useState } from 'preact/hooks';
import { isUnverified, type PropertyEntry, type PropertyId, type ScheduleReport } from 'serialab';
import { grouped, properties, propertyName } from '../lab/catalog';
import { Button } from '../ui/controls';
import { usePointAt } from '../ui/highlight';
import { Mark, verdictWords } from '../ui/Icon';
import { Fold, Section } from '../ui/layout';
import { Paragraph } from '../ui/text';
import { Evidence } from './Evidence';

function Group({ heading, entries, report }: { heading: string; entries: PropertyEntry[]; report: ScheduleReport }) {
  const [openId, setOpenId] = useState<PropertyId | undefined>(undefined);
  const pointAt = usePointAt();
  const panel = useId();
  const judged = entries.flatMap((entry) => {
    const property = report.properties[entry.id];
    return property ? [{ ...entry, property }] : [];
  });
  const open = judged.find(({ id }) => id === openId);
  if (judged.length === 0) return null;
  return (
    <div class="verdict-group">
      <h4 class="hint">{heading}</h4>
      <div class="verdict-chips">
        {judged.map(({ id, name, definition, property }) => (
          <Button
            key={id}
            class={`verdict ${property.verdict}`}
            data-property={id}
            data-verdict={property.verdict}
            title={definition}
            aria-expanded={id === openId}
            aria-controls={panel}
            onClick={() => setOpenId(id === openId ? undefined : id)}
            {...pointAt({ steps: property.steps })}
          >
            <Mark verdict={property.verdict} />
            <span>
              {name}
              {!!property.remarks?.length && '*'}
            </span>
            <span class={property.verdict === 'depends' || property.verdict === 'unknown' ? 'word' : 'spoken'}>
              {' '}
              {verdictWords[property.verdict]}
            </span>
            {isUnverified(property) && <span class="word"> unverified</span>}
          </Button>
        ))}
      </div>
      <div id={panel} class="card evidence" hidden={!open}>
        {open && (
          <>
            <h5>
              {open.name}: {verdictWords[open.property.verdict]}
            </h5>
            <p class="definition">Definition: {open.definition}</p>
            <Evidence property={open.property} steps={report.steps} />
          </>
        )}
      </div>
    </div>
  );
}

interface Props {
  report: ScheduleReport;
  title: string;
  /** Another name to show beside a property's own. */
  termOf?(id: PropertyId): string | undefined;
}

export function Verdicts({ report, title, termOf }: Props) {
  const named = properties.map((entry) => {
    const term = termOf?.(entry.id);
    return term ? { ...entry, name: `${entry.name} (${term})` } : entry;
  });
  const starred = Object.values(report.properties).some(({ remarks }) => remarks?.length);
  return (
    <Section title={title} hint="Choose one for its definition and its reason.">
      {grouped(named).map(([heading, entries]) => (
        <Group key={heading} heading={heading} entries={entries} report={report} />
      ))}
      {starred && <p class="hint">* Another textbook’s convention would change this verdict.</p>}
      {report.puzzles.map(({ properties, text }) => (
        <Fold
          key={properties.join()}
          small
          title={`${properties.map(propertyName).join(' and ')}: why do they differ?`}
        >
          <Paragraph class="aside" text={text} />
        </Fold>
      ))}
    </Section>
  );
}
