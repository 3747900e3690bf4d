// Answers that are held at their headers, because they are files and not pages.
import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { headerOf } from '../guard/answers.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';

export type HeldResponse = Protocol.Fetch.RequestPausedEvent;

const CHUNK_BYTES = 1024 * 1024;

export function isResponse({ responseStatusCode, responseErrorReason }: HeldResponse): boolean {
  return responseStatusCode !== undefined || responseErrorReason !== undefined;
}

export function isAttachment(response: HeldResponse): boolean {
  return /^\s*attachment/i.test(headerOf(response, 'content-disposition'));
}

/** The body, a character for each byte. Undefined once it passes the limit. */
export async function readBody(
  tab: AgentTab,
  response: HeldResponse,
  maxBytes: number,
): Promise<string | undefined> {
  if (Number(headerOf(response, 'content-length')) > maxBytes) return undefined;
  const { requestId } = response;
  const { stream: handle } = await debuggerOf(tab).send('Fetch.takeResponseBodyAsStream', {
    requestId,
  });
  let body = '';
  try {
    for (;;) {
      const { data, base64Encoded, eof } = await debuggerOf(tab).send('IO.read', {
        handle,
        size: CHUNK_BYTES,
      });
      body += base64Encoded ? atob(data) : bytesOf(data);
      if (body.length > maxBytes) return undefined;
      if (eof) return body;
    }
  } finally {
    await debuggerOf(tab)
      .send('IO.close', { handle })
      .catch(() => undefined);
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
      new BrowserError('NAVIGATION_FAILED', `The site answered HTTP ${status}. Nothing was saved.`),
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
