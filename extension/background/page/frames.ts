import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Handle } from '../../view/nodes.ts';
import { listFrames } from './frame-tree.ts';
import type { Frame } from './frame.ts';
import type { ReadablePage } from './page.ts';

/** The documents that the page is showing now, the main one first. */
export function framesOf(page: ReadablePage): Promise<[Frame, ...Frame[]]> {
  return listFrames(page);
}

export async function readableFrames(page: ReadablePage): Promise<Frame[]> {
  const [main, ...rest] = await framesOf(page);
  return [main, ...rest.filter((frame) => frame.isReadable)];
}

/** Undefined when the document went away, which for a child frame or a poll is no failure. */
export async function ignoreStale<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, 'TARGET_STALE')) return undefined;
    throw error;
  }
}

/** The readable children of a frame, by the element that holds each. */
export async function childrenByOwner(
  { tab }: ReadablePage,
  parent: Frame,
): Promise<Map<Handle, Frame>> {
  const children = parent.children.filter((child) => child.isReadable);
  const unplaced = children.filter(({ documentId }) => !tab.frameOwners.has(documentId));
  if (unplaced.length > 0) {
    // The parent must be listening before its children speak.
    await parent.ask('frameOwners', { tokens: [] });
    const announcing = unplaced.map(async (child) => {
      const token = crypto.randomUUID();
      const announced = await ignoreStale(child.ask('announce', { token }));
      return announced === undefined ? [] : [{ token, child }];
    });
    const announced = (await Promise.all(announcing)).flat();
    const owners = await parent.ask('frameOwners', { tokens: announced.map(({ token }) => token) });
    for (const { token, child } of announced) {
      tab.frameOwners.set(child.documentId, owners[token] ?? '');
    }
  }
  return new Map(children.map((child) => [tab.frameOwners.get(child.documentId) ?? '', child]));
}

export async function ownerOf(page: ReadablePage, frame: Frame, parent: Frame): Promise<Handle> {
  const [owner] =
    [...(await childrenByOwner(page, parent))].find(([, child]) => child === frame) ?? [];
  if (!owner) {
    throw new BrowserError(
      'NOT_ACTIONABLE',
      'The frame that holds the element could not be placed in its page.',
    );
  }
  return owner;
}

export function originsOf(frames: Frame[]): string[] {
  return frames.flatMap(({ origin }) => origin ?? []);
}
