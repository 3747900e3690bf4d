// The bodies of logged requests. They need the `script` level, which is checked here for each.
import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import type { Body, CapturedRequest } from '../../../bridge/protocol/inspection.ts';
import { fromBase64 } from '../../view/base64.ts';
import { debuggerOf, MAX_BODY_BYTES } from '../debugger/tab-debugger.ts';
import type { LoggedRequest } from '../sessions/request-log.ts';
import { grantedAmong, mayShowAnswer } from './log-visibility.ts';
import type { ReadablePage } from './page.ts';

const TEXTUAL = /^text\/|json|xml|javascript|urlencoded|graphql/;
/** Masking must see a secret whole, also one that the cut would halve. */
const MASKING_MARGIN = 5000;

function bodyOf({ session }: ReadablePage, text: string): Body {
  const { maxBodyChars } = session.capture;
  const masked = session.secrets.mask(text.slice(0, maxBodyChars + MASKING_MARGIN));
  const omitted =
    text.length > maxBodyChars ? `cut at ${maxBodyChars} characters (maxBodyChars)` : undefined;
  return { text: masked.slice(0, maxBodyChars).toWellFormed(), omitted };
}

async function responseOf(page: ReadablePage, entry: LoggedRequest): Promise<Body | undefined> {
  const { requestId, sessionId, mediaType = '', bytes = 0 } = entry;
  if (entry.isRedirect || entry.error || entry.status === 204) return undefined;
  if (!mayShowAnswer(page, entry, 'script')) {
    return { omitted: 'it is from another site, which is not granted that' };
  }
  if (entry.durationMs === undefined) return { omitted: 'it is still arriving' };
  if (!TEXTUAL.test(mediaType)) return { omitted: 'it is not text' };
  try {
    const asking = debuggerOf(page.tab).send('Network.getResponseBody', { requestId }, sessionId);
    const { body, base64Encoded } = await page.tab.activity.whilePageResponds(asking, page.signal);
    return bodyOf(page, base64Encoded ? new TextDecoder().decode(fromBase64(body)) : body);
  } catch {
    page.signal.throwIfAborted();
    const limit = `over ${wordBytes(MAX_BODY_BYTES)}`;
    return {
      omitted: `it was dropped: ${bytes > MAX_BODY_BYTES ? `it is ${limit}` : `it is from an earlier page, old, or ${limit}`}`,
    };
  }
}

export async function bodiesOf(
  page: ReadablePage,
  entry: LoggedRequest,
): Promise<Pick<CapturedRequest, 'requestBody' | 'responseBody'>> {
  const mayRead = (): boolean => grantedAmong(page, [entry], 'script').length > 0;
  const responseBody = mayRead() ? await responseOf(page, entry) : undefined;
  if (!mayRead()) {
    return {
      responseBody: { omitted: 'bodies need the script level, which bodies: true asks for' },
    };
  }
  const { postData, hasPostData } = entry;
  const missing = hasPostData ? { omitted: 'it is a file, or too large' } : undefined;
  return { requestBody: postData === undefined ? missing : bodyOf(page, postData), responseBody };
}
