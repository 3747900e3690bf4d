// Answers that are held at their headers, because they are files and not pages.
import type { Protocol } from 'devtools-protocol';
import type { AgentTab } from '../sessions/session.ts';

export type HeldResponse = Protocol.Fetch.RequestPausedEvent;

const CHUNK_BYTES = 1024 * 1024;

export function isResponse({ responseStatusCode, responseErrorReason }: HeldResponse): boolean {
  return responseStatusCode !== undefined || responseErrorReason !== undefined;
}

export function headerOf({ responseHeaders = [] }: HeldResponse, name: string): string {
  return responseHeaders.find((header) => header.name.toLowerCase() === name)?.value ?? '';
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
  const { stream: handle } = await tab.debugger.send('Fetch.takeResponseBodyAsStream', {
    requestId,
  });
  let body = '';
  try {
    for (;;) {
      const { data, base64Encoded, eof } = await tab.debugger.send('IO.read', {
        handle,
        size: CHUNK_BYTES,
      });
      body += base64Encoded ? atob(data) : bytesOf(data);
      if (body.length > maxBytes) return undefined;
      if (eof) return body;
    }
  } finally {
    await tab.debugger.send('IO.close', { handle }).catch(() => undefined);
  }
}

/** Text in UTF-8, a character for each byte. */
export function bytesOf(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}
