// Chrome's list of a tab's frames leaves out those whose address is a blob's, which is how many a site shows a PDF.
import browser from 'webextension-polyfill';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';

export type FrameDetails = Pick<
  browser.WebNavigation.GetAllFramesCallbackDetailsItemType,
  'frameId' | 'documentId' | 'parentDocumentId' | 'url' | 'errorOccurred'
>;

/** A frame that hangs must not hold up the rest of the page. */
const ANSWER_WAIT_MS = 2000;

/** Only the page and its own frames can be placed. Of any other document it reads nothing. */
async function blobDocuments(tabId: number, allFrames: boolean): Promise<FrameDetails[]> {
  const asking = browser.scripting
    .executeScript({
      target: { tabId, allFrames },
      injectImmediately: true,
      func: () => location.protocol === 'blob:' && parent === top && location.href,
    })
    .catch(() => []);
  const answers = (await Promise.race([asking, sleep(ANSWER_WAIT_MS)])) ?? [];
  return answers.flatMap(({ frameId, documentId, result: url }) =>
    typeof url === 'string' ? [{ frameId, documentId, url, errorOccurred: false }] : [],
  );
}

export async function mainDocumentOf({
  id: tabId,
}: AgentTab): Promise<Omit<FrameDetails, 'frameId'> | undefined> {
  const listed = await browser.webNavigation.getFrame({ tabId, frameId: 0 });
  return listed ?? (await blobDocuments(tabId, false))[0];
}

export async function documentsOf({
  id: tabId,
  mayHaveBlobFrames,
}: AgentTab): Promise<FrameDetails[]> {
  const listed = (await browser.webNavigation.getAllFrames({ tabId })) ?? [];
  const isMain = ({ frameId }: FrameDetails): boolean => frameId === 0;
  if (listed.some(isMain) && !mayHaveBlobFrames) return listed;
  const blobs = await blobDocuments(tabId, mayHaveBlobFrames);
  const parentDocumentId = [...listed, ...blobs].find(isMain)?.documentId;
  return [...listed, ...blobs.map((blob) => (isMain(blob) ? blob : { ...blob, parentDocumentId }))];
}
