import { checkText } from './check-text.js';
import { sourcesOf } from './input.js';
import { type Command, type ExitStatus, perform } from './job.js';
import { propertyIds, requirementStatus, worst } from './require.js';
import { styled } from './terminal.js';

export const check: Command = {
  name: 'check',
  summary: 'Judge a schedule as written, with a reason for each verdict',
  options: ['json', 'only', 'require', 'format', 'verbose'],
  async run(lab, files, { expression, json, format, verbose = false, ...lists }) {
    const required = propertyIds(lab, lists.require);
    const only = propertyIds(lab, lists.only)?.concat(required ?? []);
    const statuses: ExitStatus[] = [];
    for (const source of sourcesOf(files, expression)) {
      if (files.length > 1 && !json)
        console.log(`${statuses.length > 0 ? '\n' : ''}${styled('underline', source.name)}`);
      statuses.push(
        await perform(source, json, {
          call: (input) => lab.check(input, { only, format }),
          text: (report) => checkText(report, lab.catalog(), verbose || only !== undefined),
          status: (report) =>
            worst([report, ...(report.otherSchedules ?? [])].map((each) => requirementStatus(each, required))),
        }),
      );
    }
    return worst(statuses);
  },
};
