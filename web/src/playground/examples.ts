import { type OpenedLink, readLink } from '../../../wasm/src/link';
import { readGallery } from '../course/gallery';

export { titleOf } from '../course/gallery';

const files = import.meta.glob<string>('../../examples/*/*.txt', { query: '?raw', import: 'default', eager: true });

export const examples = readGallery((path) => files[`../../examples/${path}`] ?? '').flatMap((shelf) => shelf.examples);

export const firstText = examples[0]?.text ?? '';

/** What an address holds: a schedule, or an example's stable link, `#example=ID`. */
export async function readAddress(hash: string): Promise<OpenedLink | undefined> {
  // A sentence's punctuation sticks to the end of a link.
  const id = /^#example=([\w-]*)/.exec(hash)?.[1];
  if (id === undefined) return readLink(hash);
  const example = examples.find((each) => each.id === id.toLowerCase());
  return example ? { ok: true, text: example.text } : { ok: false, message: `The gallery has no example “${id}”.` };
}
