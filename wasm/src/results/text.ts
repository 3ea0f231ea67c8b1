import type { Span } from './common.js';

export interface Token extends Span {
  kind: 'keyword' | 'read' | 'write' | 'commit' | 'abort' | 'lock' | 'txn' | 'item' | 'number' | 'text' | 'comment';
}

/** What an editor needs to know about a text. A text with errors has one too. */
export interface Outline {
  /** In order, without overlap. */
  tokens: Token[];
  /** The values that its lines give to `protocol` and to each convention, such as `{ aborted: 'count' }`. */
  settings: Record<string, string>;
  /** The whole text in plain form, present only if it reads well and was spelled in another way. */
  plain?: string;
}
