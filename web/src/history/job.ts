// The one file being checked. It lives outside the view, so that a visit to the editor loses nothing.
import { useEffect } from 'preact/hooks';
import { type CheckReport, coresOf, type Result } from 'serialab';
import type { FileSettings } from '../lab/checkFile';
import { Task } from '../lab/task';
import { Kept, useKept } from '../ui/kept';
import { shownCore } from './shared';

export interface Job {
  file?: File;
  settings: FileSettings;
}

/** The share of the progress bar that is for reading the file. */
export const reading = 0.2;

const job = new Kept<Job>({ settings: {} });
export const task = new Task<Result<CheckReport>>();

task.listen(({ result }) => {
  const cores = result?.ok ? coresOf(result.recorded) : [];
  const core = cores.find(({ schedule }) => schedule) ?? cores[0];
  shownCore.violation = core && result?.ok ? { core, history: result } : undefined;
});

let checkedInitial: string | undefined;

/** Checks the file, if there is one, with these changes. */
export function start(change: Partial<Job> = {}) {
  job.update(change);
  const { file, settings } = job.value;
  if (!file) return;
  checkedInitial = settings.initial;
  task.start(file.name, async ({ connection, progress }) => {
    await connection.load('files');
    return connection.send<Result<CheckReport>>((service) =>
      service.checkFile(file, settings, progress([0, reading]), progress([reading, 1])),
    );
  });
}

/** A new file's format and budget are its own. So is its initial value, unless one has been typed for it. */
export function open(file: File) {
  const { sessions, initial } = job.value.settings;
  start({ file, settings: { sessions, initial: initial === checkedInitial ? undefined : initial } });
}

/** Starts nothing, since the value may be half typed. A file that is dropped meanwhile takes it as it stands. */
export const typeInitial = (initial: string) => job.update({ settings: { ...job.value.settings, initial } });

/** A needless check would take away the button whose click made the field lose its focus. */
export function confirmInitial() {
  if (job.value.settings.initial !== checkedInitial) start();
}

const taken = new WeakSet<File>();

export function useJob(dropped?: File): Job {
  const shown = useKept(job);
  useEffect(() => {
    if (!dropped || taken.has(dropped)) return;
    taken.add(dropped);
    open(dropped);
  }, [dropped]);
  return shown;
}
