import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import mime from 'mime';
import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { MAX_UPLOAD_BYTES, PIECE_BYTES } from '../../../bridge/protocol/files.ts';
import type { Step } from '../../../bridge/protocol/steps.ts';
import { stateDirectory } from '../../../bridge/state-directory.ts';
import { ownDownloadFolder } from '../../files/downloads.ts';
import { resolveUpload, type UploadFile } from '../../files/upload-paths.ts';
import type { ActionContext } from './action.ts';

async function sendAhead(
  { path, name, size }: UploadFile,
  { call }: ActionContext,
): Promise<string> {
  const file = { id: randomUUID(), name, mediaType: mime.getType(name) ?? '' };
  const pieces =
    size === 0
      ? [Buffer.alloc(0)]
      : createReadStream(path, { highWaterMark: PIECE_BYTES, end: size - 1 });
  let offset = 0;
  for await (const piece of pieces as AsyncIterable<Buffer>) {
    await call('file.stage', { ...file, offset, data: piece.toString('base64') });
    offset += piece.length;
  }
  return file.id;
}

/** Checks every path, before any step runs. */
async function filesOf(paths: string[], context: ActionContext): Promise<Map<string, UploadFile>> {
  const { session, workspace = process.cwd(), cwd = workspace } = context;
  const { uploadRoot } = session.settings.config;
  const scope = {
    // A model can choose its working directory, so the root does not follow that.
    root: uploadRoot ?? workspace,
    start: uploadRoot ?? cwd,
    downloads: [
      ownDownloadFolder(),
      join(stateDirectory(), 'downloads'),
      ...session.downloads.paths,
    ],
  };

  const files = new Map<string, UploadFile>();
  for (const path of new Set(paths)) files.set(path, await resolveUpload(path, scope));
  const total = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  if (total > MAX_UPLOAD_BYTES) {
    const message = `One call can upload ${wordBytes(MAX_UPLOAD_BYTES)}, not ${wordBytes(total)}.`;
    throw new BrowserError('LIMIT_EXCEEDED', message, { hint: 'Upload fewer or smaller files.' });
  }
  return files;
}

/** Returns the id of each. */
export async function sendFiles(
  paths: string[],
  context: ActionContext,
): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  for (const [path, file] of await filesOf(paths, context)) {
    ids.set(path, await sendAhead(file, context));
  }
  return ids;
}

/** Sends the files, and puts their ids in the paths' place. */
export async function withFilesSent(steps: Step[], context: ActionContext): Promise<Step[]> {
  const ids = await sendFiles(
    steps.flatMap((step) => (step.type === 'upload' ? step.files : [])),
    context,
  );
  return steps.map((step) =>
    step.type === 'upload'
      ? { ...step, files: step.files.flatMap((path) => ids.get(path) ?? []) }
      : step,
  );
}
