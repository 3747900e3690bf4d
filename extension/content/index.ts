import type { ContentApi, ContentEntry } from '../messages/content-methods.ts';
import { CONTENT_ENTRY } from '../messages/content.ts';
import * as marks from './capture/marks.ts';
import * as measure from './capture/measure.ts';
import * as points from './capture/points.ts';
import { announce, frameOwners, listenForFrames } from './dom/frames.ts';
import { describe, INSTANCE } from './dom/handles.ts';
import { indexLabels } from './dom/labels.ts';
import { useProbeEvent } from './dom/probes.ts';
import {
  asksToSignIn,
  reportSecretsAsTheyLeave,
  secretValues,
  watchForRevealedPasswords,
} from './dom/secrets.ts';
import { answerWorker } from './dom/tell-worker.ts';
import { focusedElement, nextFrame } from './dom/tree.ts';
import * as visibility from './dom/visibility.ts';
import * as builtins from './extract/builtins.ts';
import * as html from './extract/html.ts';
import * as lists from './extract/lists.ts';
import * as loopRows from './extract/loop-rows.ts';
import * as pick from './extract/pick.ts';
import * as scriptHelpers from './extract/script-helpers.ts';
import * as survey from './extract/survey.ts';
import * as aim from './input/aim.ts';
import * as checkpoints from './input/checkpoints.ts';
import * as drags from './input/drags.ts';
import * as dropdowns from './input/dropdowns.ts';
import { takeEffects } from './input/effects.ts';
import * as fields from './input/fields.ts';
import { spinnersGone } from './input/spinners.ts';
import { leaveField } from './input/filled-fields.ts';
import * as foreignFrames from './input/foreign-frames.ts';
import * as gestures from './input/gestures.ts';
import * as inspect from './input/inspect.ts';
import { expectChanges, stopWatching, watchChanges } from './input/last-change.ts';
import * as pageTools from './input/page-tools.ts';
import * as quiet from './input/quiet.ts';
import * as readBack from './input/read-back.ts';
import * as replacing from './input/replacing.ts';
import { surroundings } from './input/surroundings.ts';
import * as uploads from './input/uploads.ts';
import * as searches from './searches.ts';
import * as collect from './snapshot/collect.ts';
import { reportMessages, stillShown, watchForMessages } from './snapshot/page-messages.ts';
import * as scrolling from './snapshot/scrolling.ts';
import * as wheel from './snapshot/wheel.ts';

/** A method is a function of the same name in one of these files. The type fails if one is missing. */
const api: ContentApi = {
  ...marks,
  ...measure,
  ...points,
  ...builtins,
  ...html,
  ...lists,
  ...loopRows,
  ...pick,
  ...scriptHelpers,
  ...survey,
  ...aim,
  ...checkpoints,
  ...drags,
  ...dropdowns,
  ...fields,
  leaveField,
  spinnersGone,
  ...foreignFrames,
  ...gestures,
  ...inspect,
  ...pageTools,
  ...quiet,
  ...readBack,
  ...replacing,
  ...uploads,
  ...searches,
  ...collect,
  ...scrolling,
  ...wheel,
  ...visibility,
  announce,
  asksToSignIn,
  frameOwners,
  secretValues,
  surroundings,
  takeEffects,
  reportMessages,
  stillShown,
  focused: () => describe(focusedElement()),
  nextFrame: () => nextFrame().then(() => null),
};

const entry: ContentEntry = async (method, args, probeEvent) => {
  useProbeEvent(probeEvent);
  try {
    if (method === 'quiet' || method === 'collect' || method === 'inspect') watchForMessages();
    if (method === 'collect') watchChanges();
    if (method === 'inspect') expectChanges();
    return JSON.stringify({ instance: INSTANCE, value: await api[method](args as never) });
  } catch (error) {
    return JSON.stringify({ instance: INSTANCE, error: String(error) });
  }
};

// An element whose id is this name shows on the window too, so look for a function.
if (typeof Reflect.get(globalThis, CONTENT_ENTRY) !== 'function') {
  Object.defineProperty(globalThis, CONTENT_ENTRY, { value: entry });
  answerWorker(
    { call: (method, args, probeEvent) => entry(method, JSON.parse(args), probeEvent) },
    stopWatching,
  );
  indexLabels();
  listenForFrames();
  watchForRevealedPasswords();
  reportSecretsAsTheyLeave();
}
