import { useId, useRef, useState } from 'preact/hooks';
import type { LinkState } from 'serialab';
import { makeLink } from '../../../wasm/src/link';
import { grouped } from '../lab/catalog';
import { Icon, IconButton } from '../ui/Icon';
import { copy, useFirst } from '../ui/layout';
import { clip } from '../ui/text';
import { type Draft, deleteDraft, listDrafts, type Sheet } from './drafts';
import { examples, titleOf } from './examples';

type Open = (sheet: Sheet, what: string) => void;

function Drafts({ drafts, onOpen, onDelete }: { drafts: Draft[]; onOpen: Open; onDelete(id: string): void }) {
  const [shown, more] = useFirst(drafts, 5);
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

function Library({ onOpen }: { onOpen: Open }) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const open: Open = (sheet, what) => {
    panel.current?.hidePopover();
    onOpen(sheet, what);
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
        <div class="shelves">
          {grouped(examples).map(([group, members]) => (
            <section key={group}>
              <h2>{group}</h2>
              {members.map(({ id, title, text }) => (
                <button
                  key={id}
                  type="button"
                  class="entry"
                  data-example={id}
                  onClick={() => open({ text }, `“${title}”`)}
                >
                  {title}
                </button>
              ))}
            </section>
          ))}
        </div>
        <Drafts drafts={drafts} onOpen={open} onDelete={remove} />
      </div>
    </>
  );
}

const isLoopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

function Share({ state }: { state: LinkState }) {
  const panel = useRef<HTMLDivElement>(null);
  const [shared, setShared] = useState<{ link?: string; outcome: string }>({ outcome: '' });
  async function share() {
    try {
      const link = await makeLink(location.href, state);
      history.replaceState(null, '', link);
      setShared({ link, outcome: (await copy(link)) ? 'Link copied' : 'Copy this link' });
    } catch (error) {
      setShared({ outcome: (error as Error).message });
    }
    panel.current?.showPopover();
  }
  return (
    <>
      <button type="button" class="primary" onClick={share}>
        <Icon name="link" /> Share
      </button>
      <div ref={panel} popover="auto" class="panel shared">
        <div class="stack" role="status">
          <b>{shared.outcome}</b>
          {shared.link && (
            <>
              <input readOnly aria-label="Link" value={shared.link} onFocus={(event) => event.currentTarget.select()} />
              <p class="hint">
                {isLoopback
                  ? 'This link works only on this machine, where the page is being served. Publish the site to send links to others.'
                  : 'The link itself holds the text and this view. Nothing is uploaded.'}
              </p>
            </>
          )}
        </div>
      </div>
    </>
  );
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

export const Masthead = ({ state, onOpen }: { state: LinkState; onOpen: Open }) => (
  <header class="masthead">
    <h1>
      <img src="./icon.svg" alt="" /> Serialab
    </h1>
    <p class="tagline">Is this schedule serializable, and why?</p>
    <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
    <Library onOpen={onOpen} />
    <Share state={state} />
  </header>
);
