import type { ChatItem } from '../../../bridge/protocol/chat.ts';
import type { TaskSummary } from '../../messages/tasks.ts';

/** The receipts by the id of the item that they follow, which is the last of the turn that each is for. */
export function placeReceipts(
  items: ChatItem[],
  tasks: TaskSummary[],
  isRunning: boolean,
): Map<string, TaskSummary[]> {
  const byMessage = Map.groupBy(tasks, ({ message }) => message);
  const places = new Map<string, TaskSummary[]>();
  let due: TaskSummary[] = [];
  for (const [index, { id, kind }] of items.entries()) {
    due.push(...(byMessage.get(id) ?? []));
    const next = items[index + 1];
    // A message that follows a step has steered the turn, and begun no other.
    const endsTurn = next
      ? next.kind === 'prompt' && next.state === 'heard' && (kind === 'answer' || kind === 'end')
      : !isRunning;
    if (!endsTurn) continue;
    places.set(id, due);
    due = [];
  }
  return places;
}
