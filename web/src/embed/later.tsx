import type { FunctionComponent } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** A component whose code is fetched when it is first shown, so that an embed pays only for what it shows. */
export function later<Props extends object>(load: () => Promise<FunctionComponent<Props>>) {
  let Loaded: FunctionComponent<Props> | undefined;
  return (props: Props) => {
    const [status, setStatus] = useState('loading');
    useEffect(() => {
      load().then(
        (component) => {
          Loaded = component;
          setStatus('loaded');
        },
        () => setStatus('failed'),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return status === 'failed' ? <p class="banner">This part could not be loaded. Reload the page.</p> : null;
  };
}
