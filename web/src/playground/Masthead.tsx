import { useId, useRef, useState } from 'preact/hooks';
import type { LinkState } from 'serialab';
import type { Subject } from '../export/formats';
import { grouped } from '../lab/catalog';
import { Icon, IconButton } from '../ui/Icon';
import { useFirst } from '../ui/layout';
import { clip } from '../ui/text';
import { ThemeButton } from '../ui/theme';
import { type Draft, deleteDraft, listDrafts, type Sheet } from './drafts';
import { examples, titleOf } from './examples';
import { Share } from './Share';

type Open = (sheet: Sheet, what: string) => void;

function Drafts({ drafts, onOpen, onDelete }: { drafts: Draft[]; onOpen: Open; onDelete(id: string): void }) {
  const [shown, more] = useFirst(drafts, 3);
  if (drafts.length === 0) return null;
  return (
    <section class="drafts">
      <h2>Your drafts</h2>
      {shown.map(({ id, text, saved }) => {
        const title = clip(titleOf(text), 60);
        return (
          <div key={id} class="row">
            <button type="button" class="entry" onClick={() => onOpen({ text, draft: id }, 'a draft')}>
              <span>{title}</span>
              <span class="hint">
                {new Date(saved).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
              </span>
            </button>
            <IconButton
              icon="violated"
              label={`Delete the draft ${title}`}
              onClick={() => confirm(`Delete the draft “${title}”?`) && onDelete(id)}
            />
          </div>
        );
      })}
      {more}
    </section>
  );
}

interface LibraryProps {
  onOpen: Open;
  onFile(file: File): void;
}

function Library({ onOpen, onFile }: LibraryProps) {
  const picker = useRef<HTMLInputElement>(null);
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const open: Open = (sheet, what) => {
    panel.current?.hidePopover();
    onOpen(sheet, what);
  };
  const pick = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const [file] = currentTarget.files ?? [];
    if (file) onFile(file);
    panel.current?.hidePopover();
    currentTarget.value = '';
  };
  const remove = (draft: string) => {
    deleteDraft(draft);
    setDrafts(listDrafts());
  };
  return (
    <>
      <button type="button" popovertarget={id} onClick={() => setDrafts(listDrafts())}>
        Examples <Icon name="down" />
      </button>
      <div id={id} ref={panel} popover="auto" class="panel library">
        <p class="row ways">
          <a href="./gallery.html">Gallery, with each example explained</a>
          <a href="./course/index.html">A short course</a>
          <button type="button" class="link" onClick={() => picker.current?.click()}>
            Open a file…
          </button>
          <input ref={picker} type="file" hidden onChange={pick} />
        </p>
        <Drafts drafts={drafts} onOpen={open} onDelete={remove} />
        <div class="shelves">
          {grouped(examples).map(([group, members]) => (
            <section key={group}>
              <h2>{group}</h2>
              {members.map(({ id, title, about, text }) => (
                <button
                  key={id}
                  type="button"
                  class="entry"
                  data-example={id}
                  title={about}
                  onClick={() => open({ text }, `“${title}”`)}
                >
                  {title}
                </button>
              ))}
            </section>
          ))}
        </div>
      </div>
    </>
  );
}

export const Masthead = ({ state, subject, ...library }: { state: LinkState; subject: Subject } & LibraryProps) => (
  <header class="masthead">
    <h1>
      <img src="./icon.svg" alt="" /> Serialab
    </h1>
    <p class="tagline">Is this schedule serializable, and why?</p>
    <a href="./course/index.html">Course</a>
    <ThemeButton />
    <Library {...library} />
    <Share state={state} subject={subject} />
  </header>
);
