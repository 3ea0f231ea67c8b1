// Each file examples/<group>/<name>.txt is an example, listed under its `title` line.
const files = import.meta.glob<string>('../../examples/*/*.txt', { query: '?raw', import: 'default', eager: true });

/** A text's `title` line, or else its first line of steps. */
export const titleOf = (text: string) =>
  /^title +(.+)/im.exec(text)?.[1] ?? /^(?!protocol|convention|#|\s*$).+/im.exec(text)?.[0] ?? text;

const all = Object.entries(files).map(([path, text]) => {
  const [group = '', file = ''] = path.split('/').slice(-2);
  return { id: file.replace('.txt', ''), group, title: titleOf(text), text };
});

const first = all.filter(({ id }) => id === 'start-here');

export const examples = [...new Set([...first, ...all])];

export const firstText = examples[0]?.text ?? '';
