import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { PIECE_BYTES, wordBytes } from '../../../bridge/protocol/files.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { type ContentArgs, isObstacle } from '../../messages/content.ts';
import { toBase64 } from '../../view/base64.ts';
import { changing } from '../input/delivery.ts';
import { confirm } from '../input/request.ts';
import { obstacleError } from '../page/obstacles.ts';
import type { StagedFile } from '../sessions/staged-files.ts';
import { clickOn } from './click.ts';
import {
  type ResolvedTarget,
  type StepCall,
  type StepOutcome,
  withoutRetry,
  withSubject,
} from './step.ts';

const PICKER_WAIT_MS = 1000;

type Receiver = ContentArgs<'giveFiles'>;

/** Runs in the page's world, on an input that is in no document and so out of the content script's reach. */
const TAKE_FILES_FROM_EVENT = `function (type) {
  this.ownerDocument.defaultView.addEventListener(type, (event) => {
    event.preventDefault();
    this.files = event.dataTransfer.files;
    for (const name of ['input', 'change']) this.dispatchEvent(new Event(name, { bubbles: true }));
  }, { once: true });
}`;

function assertTakes({ label }: ResolvedTarget, isMultiple: boolean, files: StagedFile[]): void {
  if (isMultiple || files.length === 1) return;
  throw new BrowserError('INVALID_ARGS', `${label} takes one file at a time.`, {
    hint: 'Give one file.',
  });
}

/** Clicks the subject, and finds the input whose picker that asks for. With none, it may be a drop zone. */
async function receiverBehind(
  call: StepCall,
  target: ResolvedTarget,
  files: StagedFile[],
): Promise<Receiver> {
  const { activity, debugger: driver } = call.tab;
  await clickOn(call, target);
  await activity.changes.until(() => activity.picker !== undefined, PICKER_WAIT_MS, call.signal);
  const { backendNodeId, mode, sessionId } = activity.picker ?? {};
  activity.picker = undefined;
  if (backendNodeId === undefined) return { onto: target.handle };
  assertTakes(target, mode === 'selectMultiple', files);
  const byEvent = crypto.randomUUID();
  const { object } = await driver.send('DOM.resolveNode', { backendNodeId }, sessionId);
  const listening = {
    objectId: object.objectId,
    functionDeclaration: TAKE_FILES_FROM_EVENT,
    arguments: [{ value: byEvent }],
  };
  await driver.send('Runtime.callFunctionOn', listening, sessionId);
  return { byEvent };
}

/** As bytes, because Chrome takes paths only from an extension that may read all of the person's files. */
async function give(
  call: StepCall,
  { frame, label }: ResolvedTarget,
  files: StagedFile[],
  receiver: Receiver,
): Promise<true | 'byPage'> {
  for (const [index, { name, mediaType, content }] of files.entries()) {
    for (let offset = 0; offset === 0 || offset < content.size; offset += PIECE_BYTES) {
      const data = await toBase64(content.slice(offset, offset + PIECE_BYTES));
      await frame.ask('receivePiece', { index, offset, name, mediaType, data });
    }
  }
  const isTaken = await changing(frame.ask('giveFiles', receiver), true);
  if (isObstacle(isTaken)) throw obstacleError(call, label, isTaken);
  if (isTaken) return isTaken;
  throw new BrowserError('NOT_ACTIONABLE', `${label} asked for no file, and took no drop.`, {
    hint: 'Target the file input, the button that opens its picker, or the drop zone.',
  });
}

export function upload(call: StepCall, step: StepOf<'upload'>): Promise<StepOutcome> {
  const files = step.files.map((id) => call.session.staged.get(id));
  const uploadTo = async (target: ResolvedTarget): Promise<StepOutcome> => {
    const input = await target.frame.ask('fileInputOf', { handle: target.handle });
    if (!input && target.info.form && target.info.inputKind === 'none') {
      throw new BrowserError(
        'NOT_ACTIONABLE',
        `${target.label} would send its form without the file.`,
        {
          hint: 'Target the file input, the button that opens its picker, or the drop zone.',
        },
      );
    }
    if (input) assertTakes(target, input.isMultiple, files);
    await confirm(call, target, 'upload', {
      verb: 'upload',
      fields: files.map(({ name, content }) => ({ name, value: wordBytes(content.size) })),
      bound: files.map(({ digest }) => digest),
    });
    const receiver = input ? { into: input.handle } : await receiverBehind(call, target, files);
    const giving = give(call, target, files, receiver);
    const taken = await (input ? giving : withoutRetry(() => 'It was clicked.', giving));
    const count = files.length === 1 ? '1 file' : `${files.length} files`;
    const doubt = taken === 'byPage' ? ', and no zone took it: see whether the page shows it' : '';
    const detail = `${count} ${'onto' in receiver ? 'dropped' : 'chosen'}${doubt}`;
    return { target, report: { type: 'upload', target: target.label, detail } };
  };
  return withSubject(call, step, uploadTo, { mayBeHidden: true });
}
