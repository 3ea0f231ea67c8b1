/** Has the browser keep the whole site for use without a network. `root` is the site's folder, seen from the page. */
export async function keepOffline(root = './') {
  try {
    if (import.meta.env.PROD) await navigator.serviceWorker.register(`${root}offline.js`);
  } catch {
    // A browser may refuse, for instance on plain HTTP or with storage blocked. The site then needs the network.
  }
}
