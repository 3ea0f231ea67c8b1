// The rest of the Share panel: other forms of the link, the text as a file, and exports.
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import { Button, LinkButton, Select } from '../ui/controls';
import { copy } from '../ui/copy';
import { save } from '../ui/save';
import { clip, count } from '../ui/text';
import { CopiedText } from './CopiedText';
import { exportsOf, type Format, listingName, reportName, type Subject } from './formats';
import { fileName, scheduleSnippets, scriptSnippets } from './snippets';

/** Mail and chat programs may cut a longer link. */
const longLink = 2000;

interface Made {
  message: string;
  text?: string;
  file?: string;
}

interface Props {
  link?: string;
  subject: Subject;
  /** Of the chosen schedule, where the text has several. */
  label?: string;
}

export function ShareMore({ link, subject, label }: Props) {
  const { text, schedule, isRun, isScript } = subject;
  const exports = exportsOf(subject);
  const snippets = isScript ? scriptSnippets : scheduleSnippets;
  const subjects = Object.keys(exports).map((name) => ({ id: name, name }));
  const id = useId();
  const [chosen, setWhat] = useState('');
  const what = chosen in exports ? chosen : (subjects[0]?.id ?? '');
  const [isBare, setBare] = useState(false);
  const [made, setMade] = useState<Made>({ message: '' });
  useLayoutEffect(() => setMade({ message: '' }), [schedule]);

  const fail = ({ message }: Error) => setMade({ message });
  async function copyOut(name: string, making: string | Promise<string>, file?: string) {
    const [text, isCopied] = await Promise.all([making, copy(making)]);
    setMade({ message: `${name} ${isCopied ? 'copied' : 'is ready to copy'}.`, text, file });
  }
  async function exportAs(format: Format) {
    const file = fileName(subject, format.extension, label, what);
    const order = { ...subject, link, isBare };
    if ('write' in format) return copyOut(format.name, format.write(order), file);
    save(await format.draw(order), file);
    setMade({ message: `Saved ${file}.` });
  }

  const which = label && clip(label, 40);
  const isLong = !link || link.length > longLink;
  return (
    <div class="stack share-more">
      <p class={isLong ? 'aside' : 'hint'}>
        {link && isLong && `This link has ${count(link.length)} characters, and mail or chat may cut it. `}
        <LinkButton onClick={() => save(text, fileName(subject, isScript ? 'sql' : 'txt'))}>
          Save the text as a file
        </LinkButton>
        {isLong && ', which opens when dropped on this page.'}
      </p>
      {link && (
        <fieldset class="row">
          <legend class="eyebrow">Copy as</legend>
          {Object.entries(snippets).map(([name, make]) => (
            <Button key={name} onClick={() => copyOut(name, make(subject, link)).catch(fail)}>
              {name}
            </Button>
          ))}
        </fieldset>
      )}
      {what && (
        <fieldset class="row">
          <legend class="eyebrow" id={id}>
            Export{' '}
            {isRun || isScript ? `the run${which ? ` of ${which}` : ''}` : `${which ?? 'the schedule'} as written`}
          </legend>
          <Select aria-labelledby={id} value={what} choices={subjects} onChoose={setWhat} />
          {what !== reportName && what !== listingName && (
            <label>
              <input type="checkbox" checked={!isBare} onChange={() => setBare(!isBare)} /> Caption
            </label>
          )}
          <div class="row">
            {exports[what]?.map((format) => (
              <Button key={format.name} onClick={() => exportAs(format).catch(fail)}>
                {format.name}
              </Button>
            ))}
          </div>
        </fieldset>
      )}
      <p role="status">
        {made.message}{' '}
        {made.text && made.file && (
          <LinkButton onClick={() => save(made.text ?? '', made.file ?? '')}>Save it as a file</LinkButton>
        )}
      </p>
      {made.text && <CopiedText text={made.text} />}
    </div>
  );
}
