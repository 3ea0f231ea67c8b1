import { useState } from 'preact/hooks';

/** A browser lays out all of a box's text, which for a large export takes longer than making it. */
const shownAtFirst = 20_000;

/** The start of a long text, and all of it once the box is scrolled or entered. */
export function CopiedText({ text }: { text: string }) {
  const [opened, setOpened] = useState('');
  const open = () => setOpened(text);
  return (
    <textarea
      readOnly
      aria-label="What was copied"
      rows={6}
      wrap="off"
      value={opened === text ? text : text.slice(0, shownAtFirst)}
      onFocus={open}
      onScroll={open}
    />
  );
}
