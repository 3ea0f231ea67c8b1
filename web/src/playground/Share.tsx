import { useRef, useState } from 'preact/hooks';
import type { LinkState } from 'serialab';
import { makeLink } from '../../../wasm/src/link';
import type { Subject } from '../export/formats';
import { Icon } from '../ui/Icon';
import { copy } from '../ui/layout';
import { lazy } from '../ui/lazy';

const ShareMore = lazy(async () => (await import('../export/ShareMore')).ShareMore);

const isLoopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

export function Share({ state, subject }: { state: LinkState; subject: Subject }) {
  const panel = useRef<HTMLDivElement>(null);
  const [shared, setShared] = useState<{ link?: string; outcome: string }>({ outcome: '' });
  const [isOpen, setOpen] = useState(false);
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
      <div ref={panel} popover="auto" class="panel shared" onToggle={({ newState }) => setOpen(newState === 'open')}>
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
        {isOpen && <ShareMore link={shared.link} subject={subject} />}
      </div>
    </>
  );
}
