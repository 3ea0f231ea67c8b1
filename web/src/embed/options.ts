// What an author can choose. Other sites hold these names, as attributes or as embed.html's query, so they stay.

export const optionNames = [
  'example',
  'view',
  'protocol',
  'step',
  'panels',
  'properties',
  'theme',
  'editable',
  'ask',
] as const;

export type Options = Partial<Record<(typeof optionNames)[number], string>>;

export const readOptions = (get: (name: string) => string | null): Options =>
  Object.fromEntries(optionNames.flatMap((name) => (get(name) === null ? [] : [[name, get(name)]])));

/** The entries of a list, which has spaces or commas between them. */
export const wordsOf = (list = '') => [...new Set(list.toLowerCase().match(/[^\s,]+/g))];

/** Names the first word that an option does not take, and those that it does. */
export function complaint(option: keyof Options, list: string | undefined, known: readonly string[]) {
  const unknown = wordsOf(list).find((word) => !known.includes(word));
  return unknown && `The option “${option}” does not take “${unknown}”. It takes: ${known.join(', ')}.`;
}
