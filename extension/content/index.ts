import { CONTENT_ENTRY, type ContentApi, type ContentEntry } from '../messages/content.ts';
import { aim, throughFrame } from './aim.ts';
import { collect } from './collect.ts';
import { focusedElement } from './dom.ts';
import { findOption, noteOptions } from './dropdowns.ts';
import { chooseOptions, focus, readBack, setPreset } from './fields.ts';
import { announce, frameOwners, listenForFrames } from './frames.ts';
import { concludeGesture, expectGesture } from './gestures.ts';
import { describe, INSTANCE } from './handles.ts';
import { copyHtml, queryLive } from './html.ts';
import { inspect } from './inspect.ts';
import { advanceList, lookAtList, startList } from './lists.ts';
import { hasText, locate, presence } from './locate.ts';
import { isCoverWhole, mark, unmark } from './marks.ts';
import { boxes, boxesThroughFrame, layout } from './measure.ts';
import { quiet } from './quiet.ts';
import { reveal, scroll } from './scrolling.ts';
import { watchForRevealedPasswords } from './secrets.ts';

const api: ContentApi = {
  collect,
  hasText,
  locate,
  inspect,
  presence,
  focused: () => describe(focusedElement()),
  announce,
  frameOwners,
  aim,
  throughFrame,
  focus,
  expectGesture,
  concludeGesture,
  setPreset,
  chooseOptions,
  noteOptions,
  findOption,
  readBack,
  scroll,
  reveal,
  quiet,
  startList,
  lookAtList,
  advanceList,
  copyHtml,
  queryLive,
  layout,
  boxes,
  boxesThroughFrame,
  mark,
  isCoverWhole,
  unmark,
};

const entry: ContentEntry = async (method, args) => {
  try {
    return JSON.stringify({ instance: INSTANCE, value: await api[method](args as never) });
  } catch (error) {
    return JSON.stringify({ instance: INSTANCE, error: String(error) });
  }
};

// An element whose id is this name shows on the window too, so look for a function.
if (typeof Reflect.get(globalThis, CONTENT_ENTRY) !== 'function') {
  Object.defineProperty(globalThis, CONTENT_ENTRY, { value: entry });
  listenForFrames();
  watchForRevealedPasswords();
}
