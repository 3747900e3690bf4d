// What a message or a Stop in the panel's chat does in the browser, besides going to the chat's host.
import type { ChatArgs } from '../../../bridge/protocol/chat.ts';
import type { ChatCall, ChatReply, SentTab } from '../../messages/panel.ts';
import type { Stores } from '../stores/stores.ts';
import { cancelAndHalt, setControl } from '../tabs/control.ts';
import type { ChatHosts } from './chat-hosts.ts';

async function send(
  stores: Stores,
  { chat, id }: ChatArgs<'send'>,
  tab: SentTab | undefined,
  forward: () => Promise<ChatReply>,
): Promise<ChatReply> {
  // To write again is to let it go on.
  const message = { id, isDelivered: false, endsPause: true };
  for (const session of stores.sessions.ofChat(chat)) {
    session.message = message;
    if (session.control === 'stopped') await setControl({ stores, session }, 'running');
  }
  const sent = tab && { chat, ...tab };
  if (sent) stores.panel.sentTabs.set(id, sent);
  const reply = await forward();
  // A second try may have taken its place.
  if (stores.panel.sentTabs.get(id) === sent) stores.panel.sentTabs.delete(id);
  message.isDelivered = reply.result !== undefined;
  stores.changes.notify();
  return reply;
}

/** It takes effect here at once, even if the host hangs. */
function stop(stores: Stores, chat: string): void {
  for (const session of stores.sessions.ofChat(chat).filter(({ record }) => !record.ended)) {
    cancelAndHalt({ stores, session });
  }
}

export function forwardChatCall(
  stores: Stores,
  hosts: ChatHosts,
  call: ChatCall,
): Promise<ChatReply> {
  const { host, method, args, tab } = call;
  const forward = (): Promise<ChatReply> => hosts.ask(host, method, args);
  if (method === 'send') return send(stores, args as ChatArgs<'send'>, tab, forward);
  const reply = forward();
  if (method === 'stop') stop(stores, (args as ChatArgs<'stop'>).chat);
  return reply;
}
