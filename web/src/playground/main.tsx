import { render } from 'preact';
import '../styles/fonts.css';
import '../styles/tokens.css';
import '../styles/base.css';
import '../styles/figures.css';
import '../styles/views.css';
import '../styles/playground.css';
import { applySavedTheme } from '../ui/theme';
import { readAddress } from './examples';
import { Playground } from './Playground';

applySavedTheme();
render(
  <Playground link={await readAddress(location.hash)} />,
  document.body.appendChild(document.createElement('div')),
);
