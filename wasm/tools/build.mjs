import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { toolchain } from './setup.mjs';
import { root, run } from './shell.mjs';

export const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(availableParallelism());

/** @param {string} name */
export const cmakeTool = (name) => join(toolchain('libraries'), 'bin', name);

/** @param {string} name */
export const clangTool = (name) => join(toolchain('clang'), 'bin', name);

/**
 * Configures a build folder, afresh if it was made with another toolchain.
 * @param {string} folder
 * @param {string[]} settings
 * @param {NodeJS.ProcessEnv} [env]
 */
function configure(folder, settings, env) {
  const args = [
    ...['-S', root, '-B', folder, '-G', 'Ninja', '--log-level=WARNING'],
    `-DCMAKE_MAKE_PROGRAM=${cmakeTool('ninja')}`,
    `-DCMAKE_PREFIX_PATH=${toolchain('libraries')}`,
    ...settings,
  ];
  const stamp = join(root, folder, '.configured');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === args.join()) return;
  rmSync(join(root, folder), { recursive: true, force: true });
  run(cmakeTool('cmake'), args, env);
  writeFileSync(stamp, args.join());
}

/**
 * @param {string} folder
 * @param {string[]} targets None builds all.
 * @param {NodeJS.ProcessEnv} [env]
 */
function build(folder, targets, env) {
  run(cmakeTool('cmake'), ['--build', folder, '-j', jobs, ...targets.flatMap((name) => ['-t', name])], env);
}

const nativeCompiler = () => `-DCMAKE_CXX_COMPILER=${clangTool('clang++')}`;
const fileByFile = '-DCMAKE_UNITY_BUILD=OFF';

/** Writes how each file is compiled on its own, so that a missing include shows. */
export function configureForLint() {
  rmSync(join(root, 'build/lint'), { recursive: true, force: true });
  configure('build/lint', [nativeCompiler(), fileByFile, '-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON']);
}

/**
 * @param {string} folder
 * @param {string[]} settings
 * @returns {(targets: string[]) => void}
 */
const nativeBuild = (folder, settings) => (targets) => {
  configure(folder, [nativeCompiler(), ...settings]);
  build(folder, targets);
};

export const buildNative = nativeBuild('build/native', []);
export const buildFuzzers = nativeBuild('build/fuzz', ['-DFUZZING=ON']);
/** A mutant takes the place of one file's object. */
export const buildForMutants = nativeBuild('build/mutation', [fileByFile]);

function buildWasm() {
  const emscripten = toolchain('emscripten');
  // This folder has its own node and ld, so it is on PATH for this build alone.
  const env = {
    PATH: join(emscripten, 'bin') + delimiter + process.env.PATH,
    EM_BINARYEN_ROOT: toolchain('binaryen'),
  };
  const platform = join(emscripten, 'lib/emscripten-4.0.9/cmake/Modules/Platform/Emscripten.cmake');
  configure('build/wasm', ['-DCMAKE_BUILD_TYPE=Release', `-DCMAKE_TOOLCHAIN_FILE=${platform}`], env);
  build('build/wasm', [], env);
}

export function buildPackage() {
  buildWasm();
  const dist = join(root, 'wasm/dist');
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const file of ['core', 'histories', 'starter', 'database-starter'].flatMap((name) => [
    `${name}.mjs`,
    `${name}.wasm`,
  ]))
    copyFileSync(join(root, 'build/wasm/wasm', file), join(dist, file));
  run(process.execPath, ['wasm/tools/types.mjs']);
  run('npx', ['tsc', '-p', 'wasm']);
  run(process.execPath, ['wasm/tools/command-line.mjs']);
}

export function buildSite() {
  run('npx', ['vite', 'build', 'web', '--logLevel', 'warn']);
}
