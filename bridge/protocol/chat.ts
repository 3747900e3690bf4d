// All that the side panel can ask of a chat's host, and all that it is told. There is no way to name
// another session, a preset, a folder, a command or a setting.
import { z } from 'zod';
import { OUTCOME_KINDS } from './outcome.ts';
import { entrySchema } from './recipes/entries.ts';

export const MAX_PROMPT_CHARS = 50_000;
export const MAX_SELECTION_CHARS = 20_000;
export const MAX_QUOTE_CHARS = 2000;
const MAX_URL_CHARS = 32_000;

const id = z.string().min(1).max(200);
const chat = z.uuid();
const pageSchema = z.object({ title: z.string(), url: z.string() });
const labelSchema = z.object({ en: z.string(), zh: z.string() });

/** Text that the person has selected on a page. */
export const selectionSchema = z.object({
  text: z.string().max(MAX_SELECTION_CHARS),
  url: z.string().max(MAX_URL_CHARS),
});
export type Selection = z.infer<typeof selectionSchema>;

const questionSchema = z.object({
  id: z.string(),
  question: z.string(),
  detail: z.string().optional(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })).optional(),
  multiSelect: z.boolean().optional(),
});
export type AgentQuestion = z.infer<typeof questionSchema>;

const answerSchema = z.object({
  id: z.string(),
  selected: z.array(z.string()).max(100),
  custom: z.string().max(MAX_PROMPT_CHARS).optional(),
});
export type PersonsAnswer = z.infer<typeof answerSchema>;

const itemSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('prompt'),
    id,
    text: z.string(),
    /** The model has yet to hear one that is `queued`, and will never hear one that is `dropped`. */
    state: z.enum(['queued', 'heard', 'dropped']),
    page: pageSchema.optional(),
    /** A tab was sent along, and could not be shared. */
    lacksPage: z.boolean().optional(),
    selection: selectionSchema.optional(),
  }),
  z.object({ kind: z.literal('answer'), id, text: z.string(), isPartial: z.boolean().optional() }),
  z.object({
    kind: z.literal('step'),
    id,
    site: z.string().optional(),
    parts: z.array(z.object({ label: labelSchema, subject: z.string() })),
    /** `ended` does not say how. */
    state: z.enum([...OUTCOME_KINDS, 'running', 'waits', 'waitsInHost', 'ended']),
    /** Why it has not gone well, in the English that the model is told. */
    detail: z.string().optional(),
    files: z.array(z.string()).optional(),
  }),
  z.object({
    kind: z.literal('question'),
    id,
    questions: z.array(z.string()),
    answers: z.array(z.string()).optional(),
  }),
  z.object({
    /** A turn that has not ended as it should. */
    kind: z.literal('end'),
    id,
    reason: z.enum(['stopped', 'interrupted', 'noKey', 'tooLong', 'failed']),
    detail: z.string().optional(),
  }),
]);
export type ChatItem = z.infer<typeof itemSchema>;
export type ItemOf<K extends ChatItem['kind']> = Extract<ChatItem, { kind: K }>;

const chatStateSchema = z.object({
  title: z.string().optional(),
  isRunning: z.boolean(),
  /** What the agent waits to hear from the person. */
  asking: z.object({ id, questions: z.array(questionSchema) }).optional(),
});
export type ChatState = z.infer<typeof chatStateSchema>;

/** `put` replaces the item of that id, or adds it at the end. */
const editSchema = z.union([
  z.object({ put: itemSchema }),
  z.object({ append: id, text: z.string() }),
  z.object({ remove: id }),
]);
export type ChatEdit = z.infer<typeof editSchema>;

/** `unread` is for a page of which the chat keeps no copy. */
const verdictSchema = z.discriminatedUnion('verdict', [
  z.object({ verdict: z.literal('found'), url: z.string(), lines: z.array(z.string()) }),
  z.object({ verdict: z.enum(['missing', 'unread']) }),
]);
export type QuoteVerdict = z.infer<typeof verdictSchema>;

const done = z.object({});

export const CHAT_METHODS = {
  status: { args: z.strictObject({}), result: z.object({ hasKey: z.boolean() }) },
  list: {
    args: z.strictObject({}),
    result: z.object({
      chats: z.array(
        z.object({
          id: chat,
          title: z.string().optional(),
          updatedAt: z.number(),
          isRunning: z.boolean(),
        }),
      ),
    }),
  },
  /** The events that follow count on from its `seq`. */
  history: {
    args: z.strictObject({ chat }),
    result: z.object({ seq: z.int(), items: z.array(itemSchema), state: chatStateSchema }),
  },
  /** The first makes the chat. The same `id` again prompts nothing. */
  send: {
    args: z.strictObject({
      chat,
      id: z.uuid(),
      text: z.string().min(1).max(MAX_PROMPT_CHARS),
      hasTab: z.boolean(),
      selection: selectionSchema.optional(),
      timeZone: z.string().max(80).optional(),
    }),
    result: done,
  },
  stop: { args: z.strictObject({ chat }), result: done },
  /** With no answers, the question is passed over. */
  answer: {
    args: z.strictObject({
      chat,
      question: id,
      answers: z.array(answerSchema).max(100).optional(),
    }),
    result: done,
  },
  check: {
    args: z.strictObject({
      chat,
      url: z.string().max(MAX_URL_CHARS),
      quote: z.string().max(MAX_QUOTE_CHARS),
    }),
    result: verdictSchema,
  },
  /** What its agent has done since its host started, for a recipe. */
  journal: { args: z.strictObject({ chat }), result: z.object({ entries: z.array(entrySchema) }) },
  /** Only a file that a step of that chat has saved. */
  openFile: {
    args: z.strictObject({ chat, path: z.string().max(4096), isFolder: z.boolean() }),
    result: z.object({ isMissing: z.boolean().optional() }),
  },
};
export type ChatMethod = keyof typeof CHAT_METHODS;
export type ChatArgs<M extends ChatMethod> = z.infer<(typeof CHAT_METHODS)[M]['args']>;
export type ChatResult<M extends ChatMethod> = z.infer<(typeof CHAT_METHODS)[M]['result']>;

export const chatRequestSchema = z.object({
  type: z.literal('chat.request'),
  id,
  method: z.enum(Object.keys(CHAT_METHODS) as ChatMethod[]),
  args: z.unknown(),
});
export type ChatRequest = z.infer<typeof chatRequestSchema>;

/** A host's `id` stays the same when it restarts. One that is not `isUsable` has no service for chats that is known here. */
const hostSchema = z.object({
  id,
  name: z.string().max(80),
  isUsable: z.boolean(),
  /** Its own page. */
  url: z.url({ protocol: /^https?$/ }).optional(),
});
export type ChatHostInfo = z.infer<typeof hostSchema>;

const eventSchema = z.object({
  type: z.literal('chat.event'),
  chat,
  seq: z.int(),
  edits: z.array(editSchema),
  state: chatStateSchema,
});
export type ChatEvent = z.infer<typeof eventSchema>;

export const fromChatHostSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('chat.hello'), host: hostSchema }),
  z.object({
    type: z.literal('chat.reply'),
    id,
    result: z.unknown().optional(),
    problem: z.string().optional(),
  }),
  eventSchema,
]);
export type FromChatHost = z.infer<typeof fromChatHostSchema>;

/** Applies edits in place. A `Map` keeps the items in order. */
export function applyEdits(items: Map<string, ChatItem>, edits: ChatEdit[]): void {
  for (const edit of edits) {
    if ('put' in edit) items.set(edit.put.id, edit.put);
    else if ('remove' in edit) items.delete(edit.remove);
    else {
      const item = items.get(edit.append);
      if (item?.kind === 'answer') items.set(item.id, { ...item, text: item.text + edit.text });
    }
  }
}
