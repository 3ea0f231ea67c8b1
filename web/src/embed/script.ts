// What embed.js does on another site: it defines the element, and fits each iframe of embed.html to its content.
import './element';
import { heightMessage, site } from './site';

const frames = () => [...document.querySelectorAll('iframe')].filter(({ src }) => src.startsWith(site.href));

addEventListener('message', ({ origin, source, data }) => {
  if (origin !== site.origin || data?.type !== heightMessage) return;
  const frame = frames().find(({ contentWindow }) => contentWindow === source);
  frame?.style.setProperty('box-sizing', 'content-box');
  frame?.style.setProperty('height', `${Number(data.height)}px`);
});

// Some may have spoken before this script arrived. One that has not loaded yet still has this page's origin.
for (const frame of frames()) frame.contentWindow?.postMessage(heightMessage, '*');
