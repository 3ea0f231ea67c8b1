// The text being worked on, and every way in which it changes: typing, settings, links, examples and undo.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Move, Result } from 'serialab';
import type { OpenedLink } from '../../../wasm/src/link';
import { ask } from '../lab/client';
import { hasUnstoredDrafts, lastSheet, rememberTab, type Sheet, saveDraft } from './drafts';
import { firstText, readAddress } from './examples';

export interface Message {
  text: string;
  isError?: boolean;
  /** The sheet to go back to. */
  undo?: Sheet;
}

interface State {
  sheet: Sheet;
  message?: Message;
}

/** The editor counts a line end as one character, and the core's offsets must agree with it. */
const withPlainLineEnds = (sheet: Sheet): Sheet => ({ ...sheet, text: sheet.text.replace(/\r\n?/g, '\n') });

function opened(before: Sheet | undefined, next: Sheet, what: string): State {
  const sheet = withPlainLineEnds(next);
  if (before?.text === sheet.text) return { sheet: { draft: before.draft, ...sheet } };
  return { sheet, message: before && { text: `Opened ${what}.`, undo: before } };
}

function followed(before: Sheet | undefined, link: OpenedLink | undefined): State {
  if (link?.ok) return opened(before, { text: link.text, view: link.view, step: link.step, isUnasked: true }, 'a link');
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
      const next = await readAddress(location.hash);
      if (next) change({ message: undefined, ...followed(now.current.sheet, next) });
    };
    addEventListener('hashchange', follow, listening);
    addEventListener('beforeunload', (event) => hasUnstoredDrafts() && event.preventDefault(), listening);
    return () => listening.abort();
  }, []);

  function edit(text: string, view: string | undefined, step?: number) {
    const draft = saveDraft(now.current.sheet, text);
    forgetLink();
    change({ sheet: { text, view, step, draft }, message: undefined });
  }

  function open(sheet: Sheet, what: string) {
    forgetLink();
    change({ message: undefined, ...opened(now.current.sheet, sheet, what) });
  }

  const refuse = (text: string) => change({ message: { text, isError: true } });

  /** Has the core change the text, and asks again if the user has typed meanwhile. */
  async function rewrite<T extends { text: string }>(
    call: (text: string) => Promise<Result<T>>,
    failure: string,
    { view, step }: Pick<Sheet, 'view' | 'step'>,
  ): Promise<T | undefined> {
    const { text } = now.current.sheet;
    const result = await call(text).catch((error: Error) => error);
    if (text !== now.current.sheet.text) return rewrite(call, failure, { view, step });
    if (result instanceof Error || !result.ok) {
      refuse(`${failure} ${(result instanceof Error ? result : result.diagnostics[0])?.message}`);
      return undefined;
    }
    if (result.text === text) change({ sheet: { ...now.current.sheet, view, step } });
    else edit(result.text, view, step);
    return result;
  }

  /** Sets the line for `protocol`, `order` or a convention, and may open a view with it. */
  const set = (name: string, value: string, view = now.current.sheet.view) =>
    rewrite((text) => ask('withSetting', [text, { name, value }]), `The ${name} line could not be set.`, { view });

  /** Moves a step and gives its new position. `step` is where the open view then stands. */
  async function move(options: Move, step?: number) {
    const place = { view: now.current.sheet.view, step };
    return (await rewrite((text) => ask('moveStep', [text, options]), 'The step cannot go there.', place))?.position;
  }

  return {
    ...state,
    unsaved: hasUnstoredDrafts(),
    // With no view set, the text decides: a schedule pasted over a run has no protocol, and should get its verdicts.
    edit: (text: string) => edit(text, now.current.sheet.view === 'run' ? undefined : now.current.sheet.view),
    open,
    set,
    move,
    show: (place: Pick<Sheet, 'view' | 'step' | 'isUnasked'>) => change({ sheet: { ...now.current.sheet, ...place } }),
    refuse,
    dismiss: () => change({ message: undefined }),
    undo() {
      forgetLink();
      change({ sheet: now.current.message?.undo ?? now.current.sheet, message: undefined });
    },
  };
}

export type SheetControl = ReturnType<typeof useSheet>;
