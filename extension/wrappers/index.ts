// Runs in the page's own world. Chrome sends a request that the debugger has paused as soon as the
// debugger detaches, so a change waits here instead, where it is never sent unless it is allowed.
// A hostile page can get round this, as it can send what it likes anyway. An honest one must not notice it.
import { wrapBlobs } from './blobs.ts';
import { wrapClipboard } from './clipboard.ts';
import { wrapFetch } from './fetch.ts';
import { wrapForms } from './forms.ts';
import { listenForVerdicts } from './holding.ts';
import { wrapNavigation } from './navigation.ts';
import { listenForAnswers, takeBinding } from './outside.ts';
import { trackPendingWork } from './pending-work.ts';
import { wrapPrint } from './print.ts';
import { wrapPrompts } from './prompts.ts';
import { wrapSockets } from './sockets.ts';
import { wrapTimers } from './timers.ts';
import { wrapXhr } from './xhr.ts';

const INSTALLED = Symbol.for('dsh-chrome-agent');

takeBinding();

if (!Object.hasOwn(window, INSTALLED)) {
  Object.defineProperty(window, INSTALLED, { value: true });
  listenForVerdicts();
  wrapFetch();
  wrapXhr();
  wrapSockets();
  wrapForms();
  wrapNavigation();
  wrapTimers();
  listenForAnswers();
  wrapPrint();
  wrapClipboard();
  wrapPrompts();
  wrapBlobs();
  trackPendingWork();
}
