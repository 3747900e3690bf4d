import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { PIECE_BYTES } from '../../../bridge/protocol/files.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import { isObstacle } from '../../messages/content.ts';
import { toBase64 } from '../../view/base64.ts';
import type { Input } from '../input/input.ts';
import { requestInput } from '../input/request.ts';
import type { ResolvedTarget } from '../input/target.ts';
import { obstacleError } from '../page/obstacles.ts';
import type { StagedFile } from '../sessions/staged-files.ts';
import { clickOn } from './click.ts';
import { type ActingStep, named, type StepOutcome, withoutRetry, withTarget } from './step.ts';

const PICKER_WAIT_MS = 1000;

type Receiver = ContentArgs<'giveFiles'>;

function assertTakes({ label }: ResolvedTarget, isMultiple: boolean, files: StagedFile[]): void {
  if (isMultiple || files.length === 1) return;
  throw new BrowserError('INVALID_ARGS', `${label} takes one file at a time.`, {
    hint: 'Give one file.',
  });
}

/** Clicks the target, and finds the input whose picker that asks for. With none, it may be a drop zone. */
async function receiverBehind(
  page: ActingStep,
  target: ResolvedTarget,
  files: StagedFile[],
): Promise<Receiver> {
  const { input } = await clickOn(page, target);
  const { record } = input;
  await page.tab.activity.changes.until(
    () => record.picker !== undefined,
    PICKER_WAIT_MS,
    page.signal,
  );
  const { backendNodeId, mode, sessionId } = record.picker ?? {};
  record.picker = undefined;
  if (backendNodeId === undefined) return { onto: target.handle };
  assertTakes(target, mode === 'selectMultiple', files);
  return { byEvent: await input.connectPicker(backendNodeId, sessionId) };
}

/** As bytes, because Chrome takes paths only from an extension that may read all of the person's files. */
async function give(
  page: ActingStep,
  input: Input,
  { frame, label }: ResolvedTarget,
  files: StagedFile[],
  receiver: Receiver,
): Promise<true | 'byPage'> {
  for (const [index, { name, mediaType, content }] of files.entries()) {
    for (let offset = 0; offset === 0 || offset < content.size; offset += PIECE_BYTES) {
      const data = await toBase64(content.slice(offset, offset + PIECE_BYTES));
      await input.ask(frame, 'receivePiece', { index, offset, name, mediaType, data });
    }
  }
  await input.resume();
  const isTaken = await input.change(frame, 'giveFiles', receiver, true);
  if (isObstacle(isTaken)) throw obstacleError(page, label, isTaken);
  if (isTaken) return isTaken;
  throw new BrowserError('NOT_ACTIONABLE', `${label} asked for no file, and took no drop.`, {
    hint: 'Target the file input, the button that opens its picker, or the drop zone.',
  });
}

export function upload(page: ActingStep, step: StepOf<'upload'>): Promise<StepOutcome> {
  const files = step.files.map((id) => page.session.staged.get(id));
  const uploadTo = async (target: ResolvedTarget): Promise<StepOutcome> => {
    const field = await target.frame.ask('fileInputOf', { handle: target.handle });
    if (!field && target.info.form && target.info.inputKind === 'none') {
      throw new BrowserError(
        'NOT_ACTIONABLE',
        `${target.label} would send its form without the file.`,
        {
          hint: 'Target the file input, the button that opens its picker, or the drop zone.',
        },
      );
    }
    if (field) assertTakes(target, field.isMultiple, files);
    const input = await requestInput(page, { kind: 'upload', target, files });
    const receiver = field ? { into: field.handle } : await receiverBehind(page, target, files);
    const giving = give(page, input, target, files, receiver);
    const taken = await (field ? giving : withoutRetry(() => 'It was clicked.', giving));
    const count = files.length === 1 ? '1 file' : `${files.length} files`;
    const doubt = taken === 'byPage' ? ', and no zone took it: see whether the page shows it' : '';
    const detail = `${count} ${'onto' in receiver ? 'dropped' : 'chosen'}${doubt}`;
    return { target, report: { ...named(page, target), detail } };
  };
  return withTarget(page, step, uploadTo, { mayBeHidden: true });
}
