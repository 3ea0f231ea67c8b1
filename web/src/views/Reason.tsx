import type { ScheduleReport } from 'serialab';
import { usePointAt } from '../ui/highlight';
import { Fold } from '../ui/layout';
import { Prose } from '../ui/text';
import { Proof, Remarks } from './Evidence';

/** The headline's reason, with the argument behind it on demand. */
export function Reason({ report: { headline, properties } }: { report: ScheduleReport }) {
  const pointAt = usePointAt();
  if (!headline) return null;
  const property = properties[headline.property];
  return (
    <>
      <p class="reason" {...pointAt({ steps: property?.steps })}>
        <Prose text={headline.reason} />
      </p>
      <Remarks remarks={property?.remarks} />
      {!!property?.proof.length && (
        <Fold small title="The argument, line by line">
          <Proof lines={property.proof} />
        </Fold>
      )}
    </>
  );
}
