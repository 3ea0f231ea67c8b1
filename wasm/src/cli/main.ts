#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { check } from './check.js';
import { likelyLength, manifest, UsageError } from './input.js';
import { type Command, ExitStatus, options } from './job.js';
import { catalog, loadLab } from './modules.js';
import { print } from './output.js';
import { oneLine, printError } from './terminal.js';

function parse() {
  try {
    return parseArgs({ options, allowPositionals: true, tokens: true });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

/** An option that would have no effect is refused. */
function requireEffect(command: Omit<Command, 'run'>, { values, tokens }: ReturnType<typeof parse>) {
  const seen = new Set<string>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    if (name !== 'expression' && !command.options.includes(name))
      throw new UsageError(`--${name} does not apply to ${command.name}.`);
    if (name !== 'expression' && value?.trim() === '') throw new UsageError(`${rawName} needs a value.`);
    if (value !== undefined && seen.has(name) && !('multiple' in options[name]))
      throw new UsageError(`Give ${rawName} only once.`);
    seen.add(name);
  }
  if (values.json && values.verbose)
    throw new UsageError('--verbose does not apply with --json, which has everything.');
}

/** In bytes: where optimising begins to pay in a check. */
const longInput = 6e7;

/**
 * V8 would spend longer on optimising loops that are about to end than most commands take, and the process would wait
 * for that. So only very hot code is optimised, and none in a check of a short input, which passes through much code
 * once.
 */
function tuneForOneCall(name: string | undefined, files: string[]) {
  const isBrief = name === 'check' && files.reduce((sum, file) => sum + likelyLength(file), 0) < longInput;
  const tiering = isBrief ? '--no-wasm-dynamic-tiering --no-wasm-tier-up' : '--wasm-tiering-budget=200000000';
  setFlagsFromString(`--wasm-lazy-validation ${tiering}`);
}

async function main(): Promise<ExitStatus> {
  const parsed = parse();
  const { values, positionals } = parsed;
  const [name, ...files] = positionals;
  if (values.version) {
    print(manifest().version);
    return ExitStatus.done;
  }
  tuneForOneCall(name, files);
  if (values.help || name === 'help') {
    const { help } = await import('./help.js');
    print(help(catalog()));
    return ExitStatus.done;
  }
  if (name === check.name) {
    requireEffect(check, parsed);
    return check.run(files, values);
  }
  const { commands } = await import('./commands.js');
  const command = commands.find((each) => each.name === name);
  if (!command) {
    const known = [check, ...commands].map((each) => each.name).join(', ');
    throw new UsageError(`${name ? `There is no command “${name}”` : 'Name a command'}. The commands are ${known}.`);
  }
  requireEffect(command, parsed);
  return command.run(await loadLab(), files, values);
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early, which is no failure.
  if (error.code === 'EPIPE') return;
  printError(`serialab: Standard output cannot be written: ${error.message}`);
  process.exit(ExitStatus.badInput);
});
// There is nowhere left to say so, and the status must still be that of the command.
process.stderr.on('error', () => {});

main()
  .catch((error) => {
    // Node's own status for a fault is 1, which would pass for a violation.
    printError(
      error instanceof UsageError
        ? `serialab: ${oneLine(error.message)}\nRun “serialab --help” for usage.`
        : (error.stack ?? String(error)),
    );
    return ExitStatus.badInput;
  })
  .then((status) => {
    process.exitCode = status;
  });
