// What the chat keeps between two openings of the panel. `localStorage` writes at once, as a closing panel needs.
import { z } from 'zod';
import { selectionSchema } from '../../../bridge/protocol/chat.ts';
import { upgraded } from '../../../bridge/protocol/formats.ts';

const SCHEMAS = {
  host: z.object({ id: z.string() }),
  /** The chat that is shown, and what stands in its composer. */
  draft: z.object({
    chat: z.uuid(),
    text: z.string(),
    selection: selectionSchema.optional(),
    /** The person has removed the chip. */
    withoutPage: z.boolean(),
  }),
  /** A message that its host has not yet confirmed. Each has a key of its own, since two panels may be open. */
  outgoing: z.object({
    id: z.uuid(),
    host: z.string(),
    chat: z.uuid(),
    text: z.string(),
    selection: selectionSchema.optional(),
    page: z.object({ tabId: z.number(), url: z.string(), title: z.string() }).optional(),
    /** It is sent again by itself until then. */
    until: z.number(),
    at: z.number(),
  }),
};
type Kind = keyof typeof SCHEMAS;
export type Saved<K extends Kind> = z.infer<(typeof SCHEMAS)[K]>;

export function readSaved<K extends Kind>(kind: K): Saved<K>[] {
  return Object.entries(localStorage).flatMap(([key, text]) => {
    try {
      if (!key.startsWith(`${kind}:`)) return [];
      return [upgraded<unknown>(JSON.parse(text as string), { schema: SCHEMAS[kind] }) as Saved<K>];
    } catch {
      return [];
    }
  });
}

export function save<K extends Kind>(kind: K, value: Saved<K> | undefined, id = ''): void {
  if (value) localStorage.setItem(`${kind}:${id}`, JSON.stringify({ format: 1, ...value }));
  else localStorage.removeItem(`${kind}:${id}`);
}
