import browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { documentsOf, type FrameDetails } from '../tabs/documents.ts';
import { Frame } from './frame.ts';
import { pageIsGone } from './obstacles.ts';
import type { TabAccess } from './page.ts';

/** A blank or `srcdoc` frame is written by whoever made it, which only the frame itself can tell. */
async function originOf(
  tabId: number,
  details: FrameDetails,
  parent: Frame | undefined,
): Promise<string | undefined> {
  const { url, documentId, errorOccurred } = details;
  if (!parent) return siteOf(url.replace(/^blob:/, ''));
  if (errorOccurred) return undefined;
  if (url === 'about:srcdoc') return parent.origin;
  if (!url.startsWith('about:blank')) return siteOf(url.replace(/^blob:/, ''));
  if (!parent.isReadable) return undefined;
  const target = { tabId, documentIds: [documentId] };
  const [probe] = await browser.scripting
    .executeScript({ target, injectImmediately: true, func: () => origin })
    .catch(() => []);
  return siteOf((probe?.result as string | undefined) ?? '');
}

export async function listFrames(call: TabAccess): Promise<[Frame, ...Frame[]]> {
  const { tab } = call;
  const all = await documentsOf(tab);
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
