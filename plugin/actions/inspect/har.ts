import { PACKAGE } from '../../../bridge/package-info.ts';
import type { CapturedRequest } from '../../../bridge/protocol/inspection.ts';

function pairs(entries: Iterable<[string, string]>): { name: string; value: string }[] {
  return Array.from(entries, ([name, value]) => ({ name, value }));
}

function entryOf(captured: CapturedRequest): object {
  const {
    method,
    url,
    requestHeaders = {},
    responseHeaders = {},
    requestBody,
    responseBody,
    durationMs = 0,
  } = captured;
  const unknown = { httpVersion: '', cookies: [], headersSize: -1, bodySize: -1 };
  return {
    startedDateTime: new Date(captured.startedAt).toISOString(),
    time: durationMs,
    request: {
      method,
      url,
      ...unknown,
      headers: pairs(Object.entries(requestHeaders)),
      queryString: pairs(URL.parse(url)?.searchParams ?? []),
      postData: requestBody && {
        mimeType: requestHeaders['content-type'] ?? '',
        text: requestBody.text ?? '',
        comment: requestBody.omitted,
      },
    },
    response: {
      status: captured.status ?? 0,
      statusText: '',
      ...unknown,
      headers: pairs(Object.entries(responseHeaders)),
      content: {
        size: captured.bytes ?? 0,
        mimeType: captured.mediaType ?? '',
        text: responseBody?.text,
        comment: responseBody?.omitted,
      },
      redirectURL: responseHeaders.location ?? '',
      _error: captured.error,
    },
    cache: {},
    timings: { send: 0, wait: durationMs, receive: 0 },
    _resourceType: captured.type,
  };
}

export function printHar(requests: CapturedRequest[]): string {
  const creator = { name: PACKAGE.name, version: PACKAGE.version };
  return JSON.stringify(
    { log: { version: '1.2', creator, entries: requests.map(entryOf) } },
    null,
    2,
  );
}
