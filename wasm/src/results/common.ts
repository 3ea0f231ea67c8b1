/** `T1`, `T2`…, or `init` for the initial state. */
export type TxnName = string;

/** The place of a read, write, commit or abort in the written schedule, counted from 0. */
export type Position = number;

/** A stretch of the text, in UTF-16 units as JavaScript strings and editors count them. */
export interface Span {
  from: number;
  to: number;
}

export interface Diagnostic extends Span {
  severity: 'error' | 'notice';
  message: string;
  /** Counted from 1. */
  line: number;
  /** In characters, counted from 1. */
  column: number;
}

export interface Refusal {
  ok: false;
  diagnostics: Diagnostic[];
}

export type Accepted<T> = T & { ok: true; diagnostics: Diagnostic[] };

/** Bad input is a result, not an exception. */
export type Result<T> = Accepted<T> | Refusal;
