// What only typing needs, and is therefore fetched after the first result: undo, keys and completion.
import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { keymap } from '@codemirror/view';
import type { Catalog } from 'serialab';
import { completion } from './completion';

export const typing = (catalog: () => Catalog) => [
  history(),
  completion(catalog),
  keymap.of([...standardKeymap, ...historyKeymap]),
];
