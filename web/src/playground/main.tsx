import { render } from 'preact';
import { readLink } from '../../../wasm/src/link';
import '../styles/fonts.css';
import '../styles/tokens.css';
import '../styles/base.css';
import '../styles/figures.css';
import '../styles/views.css';
import '../styles/playground.css';
import { Playground } from './Playground';

render(<Playground link={await readLink(location.hash)} />, document.body.appendChild(document.createElement('div')));
