import { history, historyKeymap, isolateHistory, standardKeymap } from '@codemirror/commands';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import type { Ref } from 'preact';
import { useImperativeHandle, useLayoutEffect, useRef } from 'preact/hooks';
import type { Arrival, Diagnostic, Span, Token } from 'serialab';
import { useHighlight, useIsLit, useSetHighlight } from '../ui/highlight';
import { colourOf } from '../ui/text';
import { difference, markLayer, underline } from './marks';
import { theme } from './theme';

export interface EditorHandle {
  select(span: Span): void;
}

/** Each of the lists is of this very text, or undefined while it is awaited. */
interface Props {
  text: string;
  onEdit(text: string): void;
  tokens?: Token[];
  steps?: Arrival[];
  diagnostics?: Diagnostic[];
  handle?: Ref<EditorHandle>;
}

const [tokenMarks, stepMarks, litMarks] = [markLayer(), markLayer(), markLayer()];

const extensions = [
  history(),
  keymap.of([...standardKeymap, ...historyKeymap]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ 'aria-label': 'Schedule', tabindex: '0' }),
  placeholder('Type or paste a schedule'),
  theme,
  [tokenMarks.field, stepMarks.field, litMarks.field],
];

export function Editor(props: Props) {
  const { text, tokens, steps, diagnostics } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  const highlight = useHighlight();
  const setHighlight = useSetHighlight();
  const isLit = useIsLit();

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its style sheet, which the content security policy allows.
    const root = (host.current as HTMLElement).attachShadow({ mode: 'open' });
    const report = EditorView.updateListener.of(({ docChanged, state }) => {
      const typed = docChanged ? state.doc.toString() : latest.current.text;
      if (typed !== latest.current.text) latest.current.onEdit(typed);
    });
    const editor = new EditorView({ doc: text, root, parent: root, extensions: [extensions, report] });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  const useEditor = (effect: (editor: EditorView) => void, inputs: unknown[]) =>
    useLayoutEffect(() => void (view.current && effect(view.current)), inputs);

  useEditor(
    (editor) => {
      const shown = editor.state.doc.toString();
      if (shown !== text) editor.dispatch({ changes: difference(shown, text), annotations: isolateHistory.of('full') });
    },
    [text],
  );
  useEditor(
    (editor) => {
      if (tokens)
        tokenMarks.show(editor, tokens, ({ kind, from, to }) =>
          kind === 'txn' ? colourOf(text.slice(from, to)) : kind,
        );
    },
    [tokens],
  );
  useEditor((editor) => steps && stepMarks.show(editor, steps, ({ txn }) => colourOf(txn)), [steps]);
  useEditor((editor) => litMarks.show(editor, steps?.filter(isLit) ?? [], () => 'lit'), [steps, highlight]);
  useEditor((editor) => diagnostics && editor.dispatch(underline(editor.state, diagnostics)), [diagnostics]);

  useImperativeHandle(
    props.handle ?? null,
    () => ({
      select({ from, to }) {
        const end = latest.current.text.length;
        view.current?.dispatch({
          selection: { anchor: Math.min(from, end), head: Math.min(to, end) },
          scrollIntoView: true,
        });
        view.current?.focus();
      },
    }),
    [],
  );

  function onPointerMove({ clientX: x, clientY: y, buttons }: PointerEvent) {
    // Redrawing the marks would disturb a selection that is being dragged.
    if (buttons) return;
    const offset = view.current?.posAtCoords({ x, y }) ?? -1;
    const step = steps?.find(({ from, to }) => from < offset && offset < to);
    if (step?.position !== highlight?.steps?.[0]) setHighlight(step && { steps: [step.position], txns: [step.txn] });
  }

  return <div class="editor" ref={host} onPointerMove={onPointerMove} onPointerLeave={() => setHighlight(undefined)} />;
}
