import type { PropertyId, ScheduleReport, Verdict } from '../index.js';
import { isUnverified } from '../recorded.js';
import { adviceOn, levelsOfElle } from './elle.js';
import { UsageError } from './input.js';
import { ExitStatus } from './job.js';
import { catalog, loadLab } from './modules.js';

function idOf(word: string): PropertyId {
  const name = word.trim().toLowerCase().replace(/^:/, '');
  const advice = adviceOn(name);
  if (advice) throw new UsageError(advice);
  return levelsOfElle.get(name) ?? (name as PropertyId);
}

export async function propertyIds(lists: string[] | undefined): Promise<PropertyId[] | undefined> {
  const ids = lists?.flatMap((list) => list.split(',')).map(idOf);
  const isKnown = (id: PropertyId) => catalog().properties.some((each) => each.id === id);
  // The core suggests the closest.
  if (ids && !ids.every(isKnown))
    throw new UsageError((await loadLab()).check('c1', { only: ids }).diagnostics[0]?.message);
  return ids;
}

const fromWorst = [ExitStatus.badInput, ExitStatus.violated, ExitStatus.undecided, ExitStatus.unverified];

export const worst = (statuses: ExitStatus[]) => fromWorst.find((each) => statuses.includes(each)) ?? ExitStatus.done;

export function statusOf(verdict?: Verdict): ExitStatus {
  if (verdict === 'holds') return ExitStatus.done;
  return verdict === 'violated' || verdict === 'depends' ? ExitStatus.violated : ExitStatus.undecided;
}

export const requirementStatus = (report: ScheduleReport, required: PropertyId[] = []) =>
  worst(
    required.map((id) => {
      const property = report.properties[id];
      return isUnverified(property) ? ExitStatus.unverified : statusOf(property?.verdict);
    }),
  );
