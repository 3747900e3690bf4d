// Answers that are held at their headers, because they are files and not pages.
import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { headerOf } from '../guard/answers.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { FileRead } from '../sessions/tab-use.ts';

export type HeldResponse = Protocol.Fetch.RequestPausedEvent;

const CHUNK_BYTES = 1024 * 1024;

export function isResponse({ responseStatusCode, responseErrorReason }: HeldResponse): boolean {
  return responseStatusCode !== undefined || responseErrorReason !== undefined;
}

export function isAttachment(response: HeldResponse): boolean {
  return /^\s*attachment/i.test(headerOf(response, 'content-disposition'));
}

/** The body, a character for each byte. It stops once that passes the limit. */
async function readUpTo(
  tab: AgentTab,
  { requestId }: HeldResponse,
  maxBytes: number,
): Promise<string> {
  const { stream: handle } = await debuggerOf(tab).send('Fetch.takeResponseBodyAsStream', {
    requestId,
  });
  let body = '';
  try {
    for (;;) {
      const { data, base64Encoded, eof } = await debuggerOf(tab).send('IO.read', {
        handle,
        size: Math.min(CHUNK_BYTES, maxBytes + 1),
      });
      body += base64Encoded ? atob(data) : bytesOf(data);
      if (eof || body.length > maxBytes) return body;
    }
  } finally {
    await debuggerOf(tab)
      .send('IO.close', { handle })
      .catch(() => undefined);
  }
}

/** Undefined for a body that passes the limit. */
export async function readBody(
  tab: AgentTab,
  response: HeldResponse,
  maxBytes: number,
): Promise<string | undefined> {
  if (Number(headerOf(response, 'content-length')) > maxBytes) return undefined;
  const body = await readUpTo(tab, response, maxBytes);
  return body.length > maxBytes ? undefined : body;
}

/** Keeps the answer's bytes, and leaves the tab as it was. A redirect or a network error takes its course. */
export async function takeResponse(
  tab: AgentTab,
  response: HeldResponse,
  read: FileRead,
): Promise<void> {
  const { requestId, responseStatusCode: status } = response;
  if (status === undefined || (status >= 300 && status < 400 && headerOf(response, 'location'))) {
    return debuggerOf(tab).send('Fetch.continueRequest', { requestId });
  }
  try {
    const body = status < 300 ? await readUpTo(tab, response, read.maxBytes) : '';
    read.answer = { status, body: body.slice(0, read.maxBytes) };
  } finally {
    await debuggerOf(tab).send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }
}

/** Text in UTF-8, a character for each byte. */
export function bytesOf(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}

/** Makes a file of an answer that Chrome would show, and refuses one that is an error page. */
export async function saveResponse(tab: AgentTab, response: HeldResponse): Promise<void> {
  const { requestId, responseStatusCode: status = 0, responseHeaders = [] } = response;
  if (status >= 400 || status === 204) {
    tab.activity.refuse(
      new BrowserError(
        'NAVIGATION_FAILED',
        `The site answered HTTP ${status}. Nothing was saved.`,
        { httpStatus: status },
      ),
      undefined,
    );
    await debuggerOf(tab).send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  } else if (status < 200 || status >= 300) {
    await debuggerOf(tab).send('Fetch.continueRequest', { requestId });
  } else {
    const name = 'content-disposition';
    const parameters = headerOf(response, name).replace(/^[^;=]*(;|$)/, '');
    const others = responseHeaders.filter((header) => header.name.toLowerCase() !== name);
    await debuggerOf(tab).send('Fetch.continueResponse', {
      requestId,
      responseCode: status,
      responseHeaders: [...others, { name, value: `attachment; ${parameters}` }],
    });
  }
}
