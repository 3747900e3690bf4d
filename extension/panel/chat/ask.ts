import type { ChatArgs, ChatMethod, ChatResult } from '../../../bridge/protocol/chat.ts';
import type { ChatReply, SentTab } from '../../messages/panel.ts';
import { callChatHost, problemOf, reportProblem } from '../parts/worker-port.ts';

export type Reply<M extends ChatMethod> = Omit<ChatReply, 'result'> & { result?: ChatResult<M> };

export function ask<M extends ChatMethod>(
  host: string,
  method: M,
  args: ChatArgs<M>,
  tab?: SentTab,
): Promise<Reply<M>> {
  return callChatHost({ host, method, args, tab }) as Promise<Reply<M>>;
}

export function report({ problem, isCutOff }: Omit<ChatReply, 'result'>): void {
  reportProblem(isCutOff ? { word: 'hostSilent' } : problemOf(problem));
}

/** For a click whose only result is that it has worked. The panel says if it has not. */
export function command<M extends ChatMethod>(host: string, method: M, args: ChatArgs<M>): void {
  void ask(host, method, args).then(report);
}
