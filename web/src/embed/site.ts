const root = import.meta.env.DEV ? '/' : '../';

/** Where Serialab is published, which need not be where the page that embeds it is. */
export const site = new URL(root, import.meta.url);

/** embed.html posts `{ type: heightMessage, height }` to its parent, at each change and when sent this string. */
export const heightMessage = 'serialab:height';
