import type { Diagnostic, Span } from 'serialab';
import { useFirst } from '../ui/layout';
import { Prose } from '../ui/text';

const placeOf = ({ line, column }: Diagnostic) => `Line ${line}, column ${column}`;

export function Diagnostics({ diagnostics, onSelect }: { diagnostics: Diagnostic[]; onSelect?(span: Span): void }) {
  const [shown, more] = useFirst(diagnostics, 4);
  return (
    <div class="diagnostics" role="status">
      {shown.map((diagnostic, index) => (
        <p key={index} class={diagnostic.severity}>
          {diagnostic.severity === 'error' ? (
            <>
              {onSelect ? (
                <button type="button" class="link" onClick={() => onSelect(diagnostic)}>
                  {placeOf(diagnostic)}
                </button>
              ) : (
                placeOf(diagnostic)
              )}
              : {diagnostic.message}
            </>
          ) : (
            <Prose text={diagnostic.message} />
          )}
        </p>
      ))}
      {more}
    </div>
  );
}
