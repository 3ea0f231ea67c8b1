import type { Diagnostic, Span } from 'serialab';
import { LinkButton } from '../ui/controls';
import { useFirst } from '../ui/layout';
import { Prose } from '../ui/text';

interface Props {
  diagnostics: Diagnostic[];
  onSelect?(span: Span): void;
  /** The text is not on the page, so a notice too must say where it applies. */
  isOfFile?: boolean;
}

export function Diagnostics({ diagnostics, onSelect, isOfFile }: Props) {
  const [shown, more] = useFirst(diagnostics, 4);
  function wordsOf(diagnostic: Diagnostic) {
    const { severity, line, column, to, message } = diagnostic;
    if (severity !== 'error' || (isOfFile && to === 0))
      return <Prose text={isOfFile && to > 0 ? `Line ${line}: ${message}` : message} />;
    const place = `Line ${line}, column ${column}`;
    return (
      <>
        {onSelect ? <LinkButton onClick={() => onSelect(diagnostic)}>{place}</LinkButton> : place}: {message}
      </>
    );
  }
  return (
    <div class="diagnostics" role="status">
      {shown.map((diagnostic, index) => (
        <p key={index} class={`hint ${diagnostic.severity}`}>
          {wordsOf(diagnostic)}
        </p>
      ))}
      {more}
    </div>
  );
}
