import { parseJson } from '../../../bridge/protocol/json.ts';
import { summariseCall } from '../../tools/call-summary.ts';
import { outcomeInText } from '../call-outcome.ts';
import { type CallRow, NOTE_KEY } from '../web-contract.ts';
import type { CallBlock } from './host.ts';

/** Undefined while the model is still writing them. */
export function argumentsOf({ argsRaw, call }: CallBlock): unknown {
  return parseJson(argsRaw ?? call?.argsRaw ?? '');
}

export function textOf({ content = [] }: CallBlock): string {
  return content.flatMap(({ text }) => text ?? []).join('\n');
}

export function storedRow({ meta }: CallBlock): CallRow | undefined {
  return (meta as Record<string, { row?: CallRow } | undefined> | undefined)?.[NOTE_KEY]?.row;
}

/** `live` is what the plugin remembers. After a restart, a call with no stored row has only its text. */
export function rowOf(
  block: CallBlock,
  action: string | undefined,
  live: CallRow | undefined,
): CallRow {
  const row = storedRow(block) ?? live ?? { summary: summariseCall(action, argumentsOf(block)) };
  if (!block.content) return { ...row, outcome: undefined };
  return {
    ...row,
    wait: undefined,
    outcome: row.outcome ?? outcomeInText(textOf(block), block.isError, block.error?.code),
  };
}
