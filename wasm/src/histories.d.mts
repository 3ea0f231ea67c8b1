import type { Instantiation, WasmModule } from './core.mjs';

export default function createHistories(options: Instantiation): Promise<WasmModule>;
