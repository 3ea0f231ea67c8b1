import type { Catalog, ProtocolEntry } from '../index.js';
import { check } from './check.js';
import { commands } from './commands.js';
import { heading, table } from './terminal.js';

function usageOf({ id, options }: ProtocolEntry): string {
  const choices = options.map((option) =>
    option.choices
      .map(({ word }) => word)
      .filter(Boolean)
      .join('|'),
  );
  return [id, ...choices.map((words) => `[${words}]`)].join(' ');
}

export function help({ properties, protocols }: Catalog): string {
  return [
    'Usage: serialab COMMAND (FILE | - | -e TEXT) [OPTIONS]',
    '',
    "  serialab check -e 'r1(x) r2(y) w1(y) w2(x) c1 c2'",
    "  serialab run -e 'r1(x) r2(y) w1(y) w2(x) c1 c2' --protocol ssn",
    "  serialab run booking.sql --protocol 'postgres serializable'",
    "  serialab explore -e 'r1(x) r1(y) w1(x) c1 r2(x) r2(y) w2(y) c2' --protocol si",
    "  serialab verify --protocol 'ssn reversed-ties'",
    '  serialab template tictoc > mine.txt; serialab verify mine.txt --against silo',
    "  serialab generate 'vsr and not csr, three transactions'",
    "  serialab generate 'who waits under 2pl?' --count 4 --variants 30 --to latex > exam.tex",
    '  serialab render skew.txt --to svg --figure graph > skew.svg',
    heading('Commands'),
    ...table([check, ...commands].map(({ name, summary }) => [name, summary])),
    heading('Options'),
    ...table([
      [
        '-e TEXT',
        'Take the schedule from the command line. A FILE of - is standard input; check takes several, and .gz files',
      ],
      ['--protocol WORDS', 'A protocol and its options, such as "2pl strict wound-wait". It overrides a protocol line'],
      ['--schedule LABEL', 'Which of several labelled schedules to run or render'],
      ['--only ID,…', 'Compute only these properties, and show their proofs'],
      [
        '--require ID,…',
        'Set the exit status by these properties, which may have Elle’s names. Of a history, compute only these',
      ],
      [
        '--format NAME',
        'schedule, plume, jepsen-edn, jepsen-json, jepsen-log or dbcop-json. By default it follows from the file',
      ],
      [
        '--sessions, --no-sessions',
        'Whether session order counts in a recorded history. By default it does in Plume text, and not in Jepsen’s formats. The strong-session levels always count it',
      ],
      ['--initial VALUE', 'What every register of a recorded history starts with, such as 0. By default it is nil'],
      ['--width', 'Also compute the width of a recorded history'],
      ['--budget N', 'The work allowed for each verdict. When one is unknown, check says what to try'],
      ['--statistics', 'Also show what each stage of the search for an order did'],
      ['--core FILE', 'Save the transactions behind a violation in a recorded history'],
      ['--force', 'Let --core overwrite a file. An input is never overwritten'],
      ['--base URL', 'The playground that a link opens'],
      ['--port N, --no-open', 'Where serve listens (4173, or the next that is free); do not open a browser'],
      ['--json', 'Print the result as JSON, one line for each input'],
      ['-v, --verbose', 'Show every proof, or the protocol’s tables after each step'],
      ['--version', 'Print the version'],
    ]),
    heading('Options of explore, verify, rates and generate'),
    ...table([
      [
        '--property ID',
        'What explore leads with: a property, invariants or deadlock-free. The default is serializable; without --json, the text’s invariants if it has any. For verify, what to test in place of the protocol’s order',
      ],
      ['--levels', 'Also find the weakest level of each database that keeps it. For invariants this is the default'],
      [
        '--transactions N, --steps N, --items N',
        'The bound of verify (3, 2, 2), or the workload of rates (500, 4, 100)',
      ],
      ['--aborts', 'Let the programs of verify end in an abort too'],
      ['--against WORDS', 'Another protocol, for verify to compare with'],
      ['--random N', 'How many larger schedules verify goes on with (5000, or none if a bound is given)'],
      ['--skew X, --reads X, --concurrency N', 'The rest of the workload (0.6, 0.5, 8)'],
      ['--vary NAME', 'What rates varies: skew, concurrency, items or reads'],
      ['--seed N, --count N', 'For other schedules, workloads or exercises, and for more exercises'],
      ['--budget N', 'The work allowed, in simulated steps'],
    ]),
    heading('Options of generate'),
    ...table([
      ['--variants N', 'How many students get exercises of their own. All together can have 1,000'],
      ['--to FORMAT', 'html or latex for a sheet to print; moodle for Moodle XML'],
      ['--key', 'The sheet’s worked solutions. In Moodle XML, they are added as feedback'],
    ]),
    heading('Options of render'),
    ...table([
      ['--to FORMAT', 'svg, png, tikz, mermaid or graphviz for a figure; html or markdown for a report'],
      [
        '--figure NAME',
        'timeline (the default), graph, waits-for, tables or requests. In html or markdown, that alone',
      ],
      ['--graph NAME', 'precedence, multiversion or dependency: the one to draw, or whose cycle the timeline marks'],
      ['--step N', 'A run after N of its events'],
      ['--as-written', 'The schedule itself, and not its run under the text’s protocol'],
      ['--no-caption', 'Leave out the verdict and the values under a figure'],
    ]),
    heading('Exit status'),
    ...table([
      ['0', 'Done, and every required property holds'],
      ['1', 'A required property is violated, or depends on missing commits'],
      ['2', 'Bad input or usage, or a result that cannot be written'],
      ['3', 'A required property is unknown or not applicable'],
      ['4', 'The verdict on a required property is unverified'],
    ]),
    heading('Properties'),
    ...table(properties.map(({ id, definition }) => [id, definition])),
    heading('Protocols'),
    ...table(protocols.map((protocol) => [protocol.name, usageOf(protocol)])),
    heading('Protocols broken on purpose'),
    ...table(protocols.flatMap(({ flaws }) => flaws.map(({ protocol, change }) => [protocol, change]))),
  ].join('\n');
}
