import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tempFolder } from './scope.ts';

/** It puts its frame in a closed shadow root: at the time that the URL's hash names. */
const SCRIPT = `
const root = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' });
const add = () => {
  const frame = Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') });
  frame.style = 'position: fixed; right: 0; bottom: 0; width: 80px; height: 40px';
  root.replaceChildren(frame);
  return frame;
};
if (location.hash === '#focus') addEventListener('focusin', add);
if (location.hash === '#load') add();
// With no src, such a frame cannot be told from the page's own, and so cannot be cleared away.
const addUnmarked = () => root.appendChild(document.createElement('iframe')).contentWindow.location = chrome.runtime.getURL('menu.html');
if (location.hash === '#unmarked') addUnmarked();
if (location.hash === '#unmarked-later') addEventListener('input', ({ target }) => target.value === 'abcde' && addUnmarked());
if (location.hash === '#stubborn') {
  add();
  const putBack = () => root.querySelector('iframe:not([srcdoc])') ?? add();
  new MutationObserver(putBack).observe(root, { subtree: true, childList: true, attributes: true });

}`;

/** Writes an extension that behaves as password managers do, and returns its folder. */
export async function passwordManager(scope) {
  const folder = await tempFolder(scope);
  const matches = ['http://a.test/*'];
  const manifest = {
    manifest_version: 3,
    name: 'Passwords',
    version: '1',
    content_scripts: [{ matches, js: ['content.js'], run_at: 'document_end' }],
    web_accessible_resources: [{ matches, resources: ['menu.html'] }],
  };
  await writeFile(join(folder, 'manifest.json'), JSON.stringify(manifest));
  await writeFile(join(folder, 'content.js'), SCRIPT);
  await writeFile(join(folder, 'menu.html'), 'Unlock');
  return folder;
}
