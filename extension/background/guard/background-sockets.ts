// Before any input no messenger runs, so the debugger tells what a page's sockets send by themselves.
import { SOCKET_METHOD } from '../../messages/changes.ts';
import { learn } from '../../risk/background.ts';
import { readChange } from '../../risk/change.ts';
import { fromBase64 } from '../../view/base64.ts';
import { type TabScope, trafficOf } from '../access/call.ts';
import type { DebuggerEvent } from '../debugger/tab-debugger.ts';

const TEXT_FRAME = 1;
const MAX_LEARNED_CHARS = 10_000;

export async function noteSocketEvent(
  scope: TabScope,
  { method, params }: DebuggerEvent,
): Promise<void> {
  if (method === 'Network.webSocketCreated') {
    trafficOf(scope).sockets.set(params.requestId, params.url);
  }
  if (method === 'Network.webSocketClosed') trafficOf(scope).sockets.delete(params.requestId);
  if (method !== 'Network.webSocketFrameSent') return;
  const traffic = trafficOf(scope);
  const { page } = traffic;
  const url = traffic.sockets.get(params.requestId);
  const { opcode, payloadData } = params.response;
  if (page.cause || !url || payloadData.length > MAX_LEARNED_CHARS) return;
  const bytes = opcode === TEXT_FRAME ? undefined : fromBase64(payloadData);
  const body = bytes
    ? { bytes: bytes.length, asText: new TextDecoder().decode(bytes) }
    : { text: payloadData };
  const change = await readChange({ transport: 'socket', method: SOCKET_METHOD, url, body });
  if (learn(page.background, change)) traffic.save();
}
