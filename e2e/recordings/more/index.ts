// Jobs whose author had read the manual, and not the recorder.
export { django } from './django.ts';
export { gitea } from './gitea.ts';
export { jupyter } from './jupyter.ts';
export { mediawiki } from './mediawiki.ts';
export { nodeRed } from './node-red.ts';
export { widgets } from './widgets.ts';
