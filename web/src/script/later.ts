// What only a SQL script needs, and is fetched when the text is one.
import { useLayoutEffect } from 'preact/hooks';
import { lazy } from '../ui/lazy';

const loadView = async () => (await import('./ScriptView')).ScriptView;

export const ScriptView = lazy(loadView);
export const CopyAsMarkdown = lazy(async () => (await import('./markdown')).CopyAsMarkdown);
export const ScriptHelp = lazy(async () => (await import('./ScriptHelp')).ScriptHelp);

/** Fetches the view beside the core, on a guess, so that the first answer is drawn without another round trip. */
export function useScriptViewAhead(text: string) {
  const looksLikeSql = /create\s+table/i.test(text);
  // It is for the view to report a failure.
  useLayoutEffect(() => void (looksLikeSql && loadView().catch(() => {})), [looksLikeSql]);
}
