import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { Handle } from '../../view/nodes.ts';
import type { TabAccess } from '../access/call.ts';
import { Frame, pageIsGone } from './frame.ts';

type FrameDetails = chrome.webNavigation.GetAllFrameResultDetails;

/** A blank or `srcdoc` frame is written by whoever made it, which only the frame itself can tell. */
async function originOf(
  tabId: number,
  details: FrameDetails,
  parent: Frame | undefined,
): Promise<string | undefined> {
  const { url, documentId, errorOccurred } = details;
  if (!parent) return siteOf(url);
  if (errorOccurred) return undefined;
  if (url === 'about:srcdoc') return parent.origin;
  if (!url.startsWith('about:blank')) return siteOf(url.replace(/^blob:/, ''));
  if (!parent.isReadable) return undefined;
  const target = { tabId, documentIds: [documentId] };
  const [probe] = await chrome.scripting
    .executeScript({ target, injectImmediately: true, func: () => origin })
    .catch(() => []);
  return siteOf(probe?.result ?? '');
}

/** The documents that a tab is showing now, the main one first. */
export async function framesOf(call: TabAccess): Promise<[Frame, ...Frame[]]> {
  const { tab } = call;
  const all = (await chrome.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
  const build = async (details: FrameDetails, parent?: Frame): Promise<Frame[]> => {
    const frame = new Frame(call, {
      ...details,
      parent,
      origin: await originOf(tab.id, details, parent),
    });
    const children = all.filter(({ parentDocumentId }) => parentDocumentId === details.documentId);
    return [frame, ...(await Promise.all(children.map((child) => build(child, frame)))).flat()];
  };
  const top = all.find(({ frameId }) => frameId === 0);
  const [main, ...rest] = top ? await tab.activity.whilePageResponds(build(top), call.signal) : [];
  if (!main) throw pageIsGone();
  return [main, ...rest];
}

export async function readableFrames(call: TabAccess): Promise<Frame[]> {
  const [main, ...rest] = await framesOf(call);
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
  { tab }: TabAccess,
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

export async function ownerOf(call: TabAccess, frame: Frame, parent: Frame): Promise<Handle> {
  const [owner] =
    [...(await childrenByOwner(call, parent))].find(([, child]) => child === frame) ?? [];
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
