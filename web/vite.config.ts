import { defineConfig, type Plugin } from 'vite';

const policy = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // Chromium itself writes style attributes when one types over coloured text.
  "style-src-attr 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** A static host cannot set headers, so the policy is in the page. The development server needs inline styles. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [{ tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: policy } }],
};

export default defineConfig({
  base: './',
  plugins: [contentSecurityPolicy],
  // The core imports `module` only when it runs in Node.
  worker: { format: 'es', rolldownOptions: { external: ['module'] } },
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
});
