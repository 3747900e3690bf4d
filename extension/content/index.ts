import { CONTENT_ENTRY, type ContentApi, type ContentEntry } from '../messages/content.ts';
import { aim, throughFrame } from './aim.ts';
import { applyState, checkpoint, compareState } from './checkpoints.ts';
import { collect } from './collect.ts';
import { focusedElement, nextFrame } from './dom.ts';
import { dragHadEffect, watchDrag } from './drags.ts';
import { findOption, noteOptions } from './dropdowns.ts';
import { pick } from './extract/pick.ts';
import { survey } from './extract/survey.ts';
import { chooseOptions, focus, setPreset, pasteInto, leaveField } from './fields.ts';
import { evictForeignFrames, imitate } from './foreign-frames.ts';
import { announce, frameOwners, listenForFrames } from './frames.ts';
import { concludeGesture, expectGesture, expectText } from './gestures.ts';
import { describe, INSTANCE } from './handles.ts';
import { copyHtml, queryLive } from './html.ts';
import { inspect } from './inspect.ts';
import { advanceList, lookAtList, startList } from './lists.ts';
import { locate } from './locate.ts';
import { isCoverWhole, mark, unmark } from './marks.ts';
import { boxes, boxesThroughFrame, layout } from './measure.ts';
import { elementAtPoint, noteScreenshot } from './points.ts';
import { quiet, nextChange } from './quiet.ts';
import { readBack } from './read-back.ts';
import { reveal, scroll } from './scrolling.ts';
import { watchForRevealedPasswords, secretValues, reportSecretsAsTheyLeave } from './secrets.ts';
import { fileInputOf, giveFiles, receivePiece } from './uploads.ts';
import { articleRoot, extract } from './extract/builtins.ts';
import { serveHelpers } from './extract/script-helpers.ts';
import { hasText, presence } from './visibility.ts';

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
