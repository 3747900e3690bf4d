import { CONTENT_ENTRY, type ContentApi, type ContentEntry } from '../messages/content.ts';
import { isCoverWhole, mark, unmark } from './capture/marks.ts';
import { boxes, boxesThroughFrame, layout } from './capture/measure.ts';
import { elementAtPoint, noteScreenshot } from './capture/points.ts';
import { announce, frameOwners, listenForFrames } from './dom/frames.ts';
import { describe, INSTANCE } from './dom/handles.ts';
import {
  reportSecretsAsTheyLeave,
  secretValues,
  watchForRevealedPasswords,
} from './dom/secrets.ts';
import { focusedElement, nextFrame } from './dom/tree.ts';
import { hasText, presence } from './dom/visibility.ts';
import { articleRoot, extract } from './extract/builtins.ts';
import { copyHtml, queryLive } from './extract/html.ts';
import { advanceList, lookAtList, startList } from './extract/lists.ts';
import { pick } from './extract/pick.ts';
import { serveHelpers } from './extract/script-helpers.ts';
import { survey } from './extract/survey.ts';
import { aim, throughFrame } from './input/aim.ts';
import { applyState, checkpoint, compareState } from './input/checkpoints.ts';
import { dragHadEffect, watchDrag } from './input/drags.ts';
import { findOption, noteOptions } from './input/dropdowns.ts';
import { chooseOptions, focus, leaveField, pasteInto, setPreset } from './input/fields.ts';
import { evictForeignFrames, imitate } from './input/foreign-frames.ts';
import { concludeGesture, expectGesture, expectText } from './input/gestures.ts';
import { inspect } from './input/inspect.ts';
import { nextChange, quiet } from './input/quiet.ts';
import { readBack } from './input/read-back.ts';
import { fileInputOf, giveFiles, receivePiece } from './input/uploads.ts';
import { locate } from './locate/locate.ts';
import { collect } from './snapshot/collect.ts';
import { reveal, scroll } from './snapshot/scrolling.ts';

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
  elementAtPoint,
  noteScreenshot,
  imitate,
  paste: pasteInto,
  evictForeignFrames,
  watchDrag,
  dragHadEffect,
  nextFrame: () => nextFrame().then(() => null),
  fileInputOf,
  receivePiece,
  giveFiles,
  checkpoint,
  applyState,
  compareState,
  nextChange,
  throughFrame,
  focus,
  leaveField,
  expectGesture,
  expectText,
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
  pick,
  survey,
  layout,
  secretValues,
  extract,
  articleRoot,
  serveHelpers,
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
  reportSecretsAsTheyLeave();
}
