import type { OpenedLink } from 'serialab';

/** Takes off the indentation that the HTML gave every line, and keeps the rest, by which tables are aligned. */
function dedent(text: string): string {
  const lines = text.replace(/^\s*\n|\s+$/g, '').split(/\r?\n/);
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/[^ \t]/));
  const common = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(common)).join('\n');
}

/** The schedule inside an element, with the line breaks that an HTML editor or Markdown turned into tags. */
export function contentOf(element: HTMLElement): OpenedLink {
  const copy = document.createDocumentFragment();
  copy.append(...[...element.childNodes].map((node) => node.cloneNode(true)));
  const stray = [...copy.querySelectorAll('*')].find(
    (child) => child instanceof HTMLUnknownElement || /[^\w-]/.test(child.localName),
  );
  if (stray) {
    return { ok: false, message: `The browser took “<${stray.localName}” for a tag. In HTML, write < as &lt;.` };
  }
  for (const end of copy.querySelectorAll('br, p, div')) end.after('\n');
  return { ok: true, text: dedent(copy.textContent ?? '') };
}
