import { IconButton } from './Icon';

const key = 'serialab.theme';

export function applySavedTheme() {
  try {
    const saved = localStorage.getItem(key);
    if (saved) document.documentElement.dataset.theme = saved;
  } catch {
    // Without storage, the system's theme is used.
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  try {
    // Switching back follows the system again.
    if (dataset.theme === system) localStorage.removeItem(key);
    else localStorage.setItem(key, dataset.theme);
  } catch {
    // The choice then lasts for this visit.
  }
}

export const ThemeButton = () => (
  <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
);
