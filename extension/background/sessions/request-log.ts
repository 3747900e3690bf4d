import type { Protocol } from 'devtools-protocol';
import type { z } from 'zod';
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { type CapturedRequest, captureLimitsSchema } from '../../../bridge/protocol/inspection.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { Secrets } from '../../view/masking.ts';
import type { DebuggerEvent } from '../debugger/tab-debugger.ts';
import type { SessionRecord } from './records.ts';
import { RingBuffer } from './ring-buffer.ts';

/** As much of a session as the logs of its tabs need. */
export interface RecordingSession {
  record: SessionRecord;
  secrets: Secrets;
  capture: z.infer<typeof captureLimitsSchema>;
}

const MAX_TEXT_CHARS = 2000;
const MAX_HEADERS = 60;
const MAX_EARLY = 60;

type Headers = Record<string, string>;

export interface LoggedRequest extends CapturedRequest {
  /** The site of the frame that made it, and of the tab's page. Both must be granted. */
  origins: (string | undefined)[];
  requestId: string;
  sessionId?: string;
  /** Chrome's own clock, in seconds. */
  timestamp: number;
  postData?: string;
  hasPostData?: boolean;
  isRedirect?: boolean;
  isAwaited?: boolean;
}

export function hasFailed({ status = 0, error }: CapturedRequest): boolean {
  return status >= 400 || (error !== undefined && error !== 'cancelled');
}

/** A tab's requests. Response bodies stay with Chrome until one is asked for. */
export class RequestLog {
  readonly ring = new RingBuffer<LoggedRequest>();
  readonly changes = new Changes();
  readonly #session: RecordingSession;
  readonly #byId = new Map<string, LoggedRequest>();
  /** The headers as sent, which Chrome may tell before the request itself. */
  readonly #early = new Map<string, Headers>();
  #count = 0;

  constructor(session: RecordingSession) {
    this.#session = session;
  }

  clear(): void {
    this.ring.clear();
    this.#byId.clear();
  }

  record(
    { method, params }: DebuggerEvent,
    sessionId: string | undefined,
    top: { frameId: string; origin?: string },
  ): void {
    if (method === 'Network.requestWillBeSent') return this.#begin(params, sessionId, top);
    if (!params || !('requestId' in params)) return;
    const entry = this.#byId.get(params.requestId ?? '');
    if (method === 'Network.requestWillBeSentExtraInfo') {
      const headers = this.#kept(params.headers);
      if (entry && !entry.isRedirect) entry.requestHeaders = headers;
      else keepNewest(this.#early.set(params.requestId, headers), MAX_EARLY);
    } else if (method === 'Network.responseReceivedExtraInfo') {
      const headers = this.#kept(params.headers);
      if (entry && (entry.status ?? params.statusCode) === params.statusCode) {
        entry.responseHeaders = headers;
      }
    } else if (entry && method === 'Network.responseReceived') {
      this.#answer(entry, params.response);
    } else if (entry && method === 'Network.loadingFinished') {
      Object.assign(entry, { bytes: params.encodedDataLength, sessionId });
      this.#end(entry, params.timestamp);
    } else if (entry && method === 'Network.loadingFailed') {
      entry.error = params.canceled ? 'cancelled' : params.errorText;
      if (params.corsErrorStatus) {
        entry.error = `refused by CORS (${params.corsErrorStatus.corsError})`;
      }
      this.#end(entry, params.timestamp);
    }
  }

  #kept(headers: Protocol.Network.Headers): Headers {
    const entries = Object.entries(headers)
      .slice(0, MAX_HEADERS)
      .map(([name, value]) => [
        name.toLowerCase(),
        shorten(this.#session.secrets.takeHeader(name, value), MAX_TEXT_CHARS),
      ]);
    return Object.fromEntries(entries) as Headers;
  }

  #begin(
    event: Protocol.Network.RequestWillBeSentEvent,
    sessionId: string | undefined,
    top: { frameId: string; origin?: string },
  ): void {
    const { requestId, request, redirectResponse, timestamp, type = 'Other' } = event;
    const earlier = this.#byId.get(requestId);
    if (earlier && redirectResponse) {
      earlier.isRedirect = true;
      this.#answer(earlier, redirectResponse);
      this.#end(earlier, timestamp);
    }
    if (!siteOf(request.url)) return;
    const origin = siteOf(event.documentURL);
    const isPage = type === 'Document' && event.frameId === top.frameId;
    const { maxBodyChars, maxNetworkEntries } = this.#session.capture;
    const entry: LoggedRequest = {
      id: (this.#count += 1),
      method: request.method,
      url: shorten(request.url, MAX_TEXT_CHARS),
      type: type.toLowerCase(),
      startedAt: Date.now(),
      requestHeaders: this.#early.get(requestId) ?? this.#kept(request.headers),
      origins: isPage ? [siteOf(request.url)] : [origin, top.origin ?? origin],
      requestId,
      sessionId,
      timestamp,
      // A copy, since a slice would keep the whole text alive.
      postData: structuredClone(request.postData?.slice(0, maxBodyChars + 1)),
      hasPostData: request.hasPostData,
    };
    this.#early.delete(requestId);
    this.#byId.set(requestId, entry);
    for (const gone of this.ring.add(entry, maxNetworkEntries)) {
      if (this.#byId.get(gone.requestId) === gone) this.#byId.delete(gone.requestId);
    }
  }

  #answer(entry: LoggedRequest, { status, mimeType, headers }: Protocol.Network.Response): void {
    entry.status = status;
    entry.mediaType = mimeType;
    entry.responseHeaders ??= this.#kept(headers);
  }

  #end(entry: LoggedRequest, timestamp: number): void {
    entry.durationMs = Math.max(0, Math.round((timestamp - entry.timestamp) * 1000));
    this.changes.notify();
  }
}
