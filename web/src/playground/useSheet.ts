// The text being worked on, and every way in which it changes: typing, settings, links, examples and undo.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type OpenedLink, readLink } from '../../../wasm/src/link';
import { ask } from '../lab/client';
import { lastSheet, rememberTab, type Sheet, saveDraft } from './drafts';
import { firstText } from './examples';

export interface Message {
  text: string;
  isError?: boolean;
  /** The sheet to go back to. */
  undo?: Sheet;
}

interface State {
  sheet: Sheet;
  message?: Message;
  /** Storage refused the last edit. */
  unsaved?: boolean;
}

/** The editor counts a line end as one character, and the core's offsets must agree with it. */
const withPlainLineEnds = (sheet: Sheet): Sheet => ({ ...sheet, text: sheet.text.replace(/\r\n?/g, '\n') });

function opened(before: Sheet | undefined, next: Sheet, what: string): State {
  const sheet = withPlainLineEnds(next);
  if (before?.text === sheet.text) return { sheet: { draft: before.draft, ...sheet } };
  return { sheet, message: before && { text: `Opened ${what}.`, undo: before } };
}

function followed(before: Sheet | undefined, link: OpenedLink | undefined): State {
  if (link?.ok) return opened(before, { text: link.text, view: link.view, step: link.step }, 'a link');
  const sheet = before ?? { text: firstText };
  return {
    sheet,
    message: link && { text: `${link.message} What is shown here is not from that link.`, isError: true },
  };
}

/** A link in the address bar would win over newer work at the next reload. */
function forgetLink() {
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
}

export function useSheet(link: OpenedLink | undefined) {
  const [state, setState] = useState(() => followed(lastSheet(), link));
  // Several changes can come between two renderings.
  const now = useRef(state);
  const change = (next: Partial<State>) => {
    now.current = { ...now.current, ...next };
    setState(now.current);
  };

  useLayoutEffect(() => void rememberTab(state.sheet), [state.sheet]);

  useEffect(() => {
    const listening = new AbortController();
    const follow = async () => {
      const next = await readLink(location.hash);
      if (next) change({ message: undefined, ...followed(now.current.sheet, next) });
    };
    addEventListener('hashchange', follow, listening);
    addEventListener('beforeunload', (event) => now.current.unsaved && event.preventDefault(), listening);
    return () => listening.abort();
  }, []);

  function edit(text: string, view: string | undefined) {
    const draft = saveDraft(now.current.sheet, text);
    forgetLink();
    change({ sheet: { text, view, draft }, unsaved: !draft, message: undefined });
  }

  function open(sheet: Sheet, what: string) {
    forgetLink();
    change({ message: undefined, ...opened(now.current.sheet, sheet, what) });
  }

  const refuse = (text: string) => change({ message: { text, isError: true } });

  /** Sets the line for `protocol` or a convention, and may open a view with it. */
  async function set(name: string, value: string, view = now.current.sheet.view): Promise<void> {
    const { text } = now.current.sheet;
    const fail = (reason = '') => refuse(`The ${name} line could not be set. ${reason}`);
    const result = await ask('withSetting', [text, { name, value }]).catch((error: Error) => fail(error.message));
    if (text !== now.current.sheet.text) return set(name, value, view);
    if (result?.ok) edit(result.text, view);
    else if (result) fail(result.diagnostics[0]?.message);
  }

  return {
    ...state,
    // With no view set, the text decides: a schedule pasted over a run has no protocol, and should get its verdicts.
    edit: (text: string) => edit(text, now.current.sheet.view === 'run' ? undefined : now.current.sheet.view),
    open,
    set,
    show: (place: Pick<Sheet, 'view' | 'step'>) => change({ sheet: { ...now.current.sheet, ...place } }),
    refuse,
    dismiss: () => change({ message: undefined }),
    undo() {
      forgetLink();
      change({ sheet: now.current.message?.undo ?? now.current.sheet, message: undefined });
    },
  };
}

export type SheetControl = ReturnType<typeof useSheet>;
