import type { Lab, PropertyId, ScheduleReport } from '../index.js';
import { UsageError } from './input.js';
import { ExitStatus } from './job.js';

export function propertyIds(lab: Lab, lists: string[] | undefined): PropertyId[] | undefined {
  const ids = lists?.flatMap((list) => list.split(',')).map((id) => id.trim().toLowerCase() as PropertyId);
  const isKnown = (id: PropertyId) => lab.catalog().properties.some((each) => each.id === id);
  // The core suggests the closest.
  if (ids && !ids.every(isKnown)) throw new UsageError(lab.check('c1', { only: ids }).diagnostics[0]?.message);
  return ids;
}

export function worst(statuses: ExitStatus[]): ExitStatus {
  return (
    [ExitStatus.badInput, ExitStatus.violated, ExitStatus.undecided].find((each) => statuses.includes(each)) ??
    ExitStatus.done
  );
}

export function requirementStatus(report: ScheduleReport, required: PropertyId[] = []): ExitStatus {
  return worst(
    required.map((id) => {
      const verdict = report.properties[id]?.verdict;
      if (verdict === 'holds') return ExitStatus.done;
      return verdict === 'violated' || verdict === 'depends' ? ExitStatus.violated : ExitStatus.undecided;
    }),
  );
}
