import {
  applyEdits,
  type ChatEdit,
  type ChatItem,
  type ItemOf,
} from '../../../bridge/protocol/chat.ts';
import { parseJson } from '../../../bridge/protocol/json.ts';
import { summariseCall } from '../../tools/call-summary.ts';
import { outcomeInText } from '../call-outcome.ts';
import type { CallRow } from '../web-contract.ts';
import type { Attached, LogEntry, LogMessage } from './host.ts';
import { answersIn, QUESTION_TOOL, questionsIn, stepOf } from './steps.ts';

type EntryOf<T extends LogEntry['type']> = LogEntry & { type: T };

export interface ToolFacts {
  /** The action that a tool runs, unless its arguments name that. */
  actionOf(tool: string): string | undefined;
  /** What this process knows of a call. The log lacks it while the call runs, and after a Stop. */
  rowOf(callId: string): CallRow | undefined;
}

/** A session's log, as the items that the panel shows. Each method returns the edits that it has made. */
export class Transcript {
  readonly items = new Map<string, ChatItem>();
  title: string | undefined;
  /** The turn that has begun and not ended. */
  turn: number | undefined;
  readonly #tools: ToolFacts;
  /** The host's queues, each with the ids of the prompts in it. */
  readonly #queues = new Map<string, (string | undefined)[]>();
  readonly #attached = new Map<string, Attached>();
  /** The items that the turn has yet to finish. */
  readonly #open = new Set<string>();
  readonly #summaries = new Map<string, CallRow['summary']>();
  #lastSeq = -1;

  constructor(tools: ToolFacts) {
    this.#tools = tools;
  }

  add(entry: LogEntry): ChatEdit[] {
    if (entry.seq !== undefined && entry.seq <= this.#lastSeq) return [];
    this.#lastSeq = entry.seq ?? this.#lastSeq;
    return this.#applied(this.#editsFor(entry));
  }

  updateStep(callId: string): ChatEdit[] {
    const [id, row] = [`call:${callId}`, this.#tools.rowOf(callId)];
    return this.#applied(row && this.#open.has(id) ? [{ put: stepOf(id, row, false) }] : []);
  }

  /** For a log that nobody goes on with. A host may have left it in the middle of a turn. */
  close(): ChatEdit[] {
    const { turn } = this;
    const waiting = [...this.#queues.values()].flat().filter((id) => id !== undefined);
    return [
      ...this.#applied(waiting.flatMap((id) => this.#finish(id))),
      ...(turn === undefined ? [] : this.add({ type: 'turnEnd', turn, reason: 'interrupted' })),
    ];
  }

  #applied(edits: ChatEdit[]): ChatEdit[] {
    applyEdits(this.items, edits);
    return edits;
  }

  #editsFor(entry: LogEntry): ChatEdit[] {
    switch (entry.type) {
      case 'queue':
        return this.#queue(entry);
      case 'heard':
        return this.#prompt(entry.message, 'heard');
      case 'piece':
      case 'answer':
        return this.#answer(entry);
      case 'retry':
        return this.#open.delete(`answer:${entry.step}`)
          ? [{ remove: `answer:${entry.step}` }]
          : [];
      case 'call':
        return this.#call(entry);
      case 'result':
        return this.#result(entry);
      case 'turnStart':
        this.turn = entry.turn;
        return [];
      case 'turnEnd':
        return this.#endTurn(entry);
      case 'title':
        this.title = entry.title;
        return [];
    }
  }

  #queue({ name, start, removed, added }: EntryOf<'queue'>): ChatEdit[] {
    const queue = this.#queues.get(name) ?? [];
    this.#queues.set(name, queue);
    const taken = queue.splice(start, removed, ...added.map(({ prompt }) => prompt?.id));
    const left = taken.filter((id): id is string => id !== undefined && !queue.includes(id));
    // A turn takes a prompt out before the model hears it, and may end in between.
    for (const id of left) this.#open.add(id);
    const dropped = this.turn === undefined ? left.flatMap((id) => this.#finish(id)) : [];
    return [...dropped, ...added.flatMap((message) => this.#prompt(message, 'queued'))];
  }

  #prompt({ prompt, attached }: LogMessage, state: ItemOf<'prompt'>['state']): ChatEdit[] {
    if (attached) {
      const { prompt: id, ...shown } = attached;
      this.#attached.set(id, shown);
    }
    if (!prompt) return [];
    const { id, text } = prompt;
    this.#open.delete(id);
    // It takes its place where the model has heard it.
    return [
      { remove: id },
      { put: { kind: 'prompt', id, text, state, ...this.#attached.get(id) } },
    ];
  }

  #answer({ type, step, text }: EntryOf<'piece' | 'answer'>): ChatEdit[] {
    const id = `answer:${step}`;
    if (type === 'answer') {
      this.#open.delete(id);
      return [text.trim() ? { put: { kind: 'answer', id, text } } : { remove: id }];
    }
    if (this.#open.has(id)) return [{ append: id, text }];
    if (this.items.has(id)) return [];
    this.#open.add(id);
    return [{ put: { kind: 'answer', id, text, isPartial: true } }];
  }

  #call({ id: callId, tool, args }: EntryOf<'call'>): ChatEdit[] {
    const id = `call:${callId}`;
    this.#open.add(id);
    if (tool === QUESTION_TOOL) {
      return [{ put: { kind: 'question', id, questions: questionsIn(args) } }];
    }
    const summary = summariseCall(this.#tools.actionOf(tool), parseJson(args));
    this.#summaries.set(id, summary);
    return [{ put: stepOf(id, this.#tools.rowOf(callId) ?? { summary }, false) }];
  }

  #result({ id: callId, text, isError, code, row: stored }: EntryOf<'result'>): ChatEdit[] {
    const id = `call:${callId}`;
    const [item, summary] = [this.items.get(id), this.#summaries.get(id)];
    this.#open.delete(id);
    this.#summaries.delete(id);
    if (item?.kind === 'question') return [{ put: { ...item, answers: answersIn(text) } }];
    if (!summary) return [];
    const row = stored ?? this.#tools.rowOf(callId) ?? { summary };
    const outcome = row.outcome ?? outcomeInText(text, isError, code);
    return [{ put: stepOf(id, { ...row, outcome }, true) }];
  }

  #finish(id: string): ChatEdit[] {
    const item = this.items.get(id);
    this.#open.delete(id);
    if (item?.kind === 'prompt') return [{ put: { ...item, state: 'dropped' } }];
    if (item?.kind === 'step') return [{ put: { ...item, state: 'unknown' } }];
    if (item?.kind === 'question') return [{ put: { ...item, answers: [] } }];
    return [{ remove: id }];
  }

  #endTurn({ turn, reason, detail }: EntryOf<'turnEnd'>): ChatEdit[] {
    this.turn = undefined;
    const finished = [...this.#open].flatMap((id) => this.#finish(id));
    return reason
      ? [...finished, { put: { kind: 'end', id: `end:${turn}`, reason, detail } }]
      : finished;
  }
}
