// DSH's chats, each with its session and with the rows of its latest calls.
import { randomUUID } from 'node:crypto';
import type { ProfileChoice } from '../../bridge/client.ts';
import { keepNewest } from '../../bridge/protocol/bounded.ts';
import { MAX_HEARD, MAX_LABEL_CHARS, MAX_PERSON_MS } from '../../bridge/protocol/messages.ts';
import type { BatchResult } from '../../bridge/protocol/results.ts';
import { collapse, printElement, shorten } from '../../bridge/protocol/text.ts';
import type { AskHost } from '../actions/shared/action.ts';
import type { AgentSession } from '../engine/agent-session.ts';
import type { Engine } from '../engine/engine.ts';
import type { Archive } from '../evidence/archive.ts';
import { summariseCall } from '../tools/call-summary.ts';
import type { Envelope } from '../tools/envelope.ts';
import { filesOf, outcomeOf } from '../tools/result-outcome.ts';
import type { Tool } from '../tools/tools.ts';
import type { Conversation } from './chat/host.ts';
import { markOf, panelChatOf } from './chat/ids.ts';
import type { HostCall } from './host/tools.ts';
import type { CallRow, CallRows } from './web-contract.ts';

const MAX_CHATS = 100;
const MAX_ROWS = 200;

const sessionName = (agentId: string): string => `dsh:${agentId}`;

export class Chats {
  /** Told when a call's row has changed while it runs. */
  onRow: (agentId: string, callId: string) => void = () => undefined;
  readonly #engine: Engine;
  readonly #rows = new Map<string, Map<string, CallRow>>();
  readonly #heard = new Map<string, string[]>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Undefined until the chat has called a tool of ours. */
  sessionOf(agentId: string): AgentSession | undefined {
    return this.#engine.find(sessionName(agentId));
  }

  end(agentId: string): Promise<void> {
    return this.#engine.end(sessionName(agentId));
  }

  retitle(agentId: string, title: string): void {
    this.sessionOf(agentId)?.relabel(this.#labelFor(agentId, title));
  }

  /** The model has been given that message from the panel. */
  noteHeard(agentId: string, message: string): void {
    const heard = [...(this.#heard.get(agentId) ?? []), message].slice(-MAX_HEARD);
    this.#heard.delete(agentId);
    keepNewest(this.#heard.set(agentId, heard), MAX_CHATS);
  }

  rowsOf(agentId: string): CallRows {
    return Object.fromEntries(this.#rows.get(agentId) ?? []);
  }

  rowOf(agentId: string, callId: string): CallRow | undefined {
    return this.#rows.get(agentId)?.get(callId);
  }

  async archiveOf(agentId: string): Promise<Archive> {
    return (await this.#engine.evidence.of(sessionName(agentId)).open()).archive;
  }

  sessionFor(agentId: string, conversation: Conversation, hasTurns = true): AgentSession {
    const known = this.sessionOf(agentId);
    if (known) return known;
    const { chat, profileMark } = panelChatOf(agentId) ?? {};
    const label = this.#labelFor(agentId, conversation.title());
    const turn = hasTurns ? randomUUID() : undefined;
    const identity = { name: sessionName(agentId), label, turn, chat };
    const session = this.#engine.session(
      identity,
      profileMark ? this.#profileOf(profileMark) : undefined,
    );
    // A resumed conversation holds refs from a browser that may be gone.
    session.noteRef(conversation.highestRef());
    return session;
  }

  async run(
    tool: Tool,
    args: unknown,
    call: HostCall,
  ): Promise<{ envelope: Envelope; row: CallRow }> {
    const { agentId = `process-${process.pid}`, callId, signal, showImages, workspace, cwd } = call;
    const session = this.sessionFor(agentId, call, call.agentId !== undefined);
    session.evidence.ledger.hasTurns = call.agentId !== undefined;
    session.identity.heard = this.#heard.get(agentId);
    const row: CallRow = { summary: summariseCall(tool.action, args, session.shown) };
    const rows = this.#rows.get(agentId) ?? new Map<string, CallRow>();
    this.#rows.delete(agentId);
    keepNewest(this.#rows.set(agentId, rows), MAX_CHATS);
    keepNewest(rows.set(callId, row), MAX_ROWS);

    const setWait = (wait: CallRow['wait']): void => {
      row.wait = wait;
      this.onRow(agentId, callId);
    };
    setWait(undefined);
    const askHost: AskHost = (...question) => {
      setWait(row.wait ?? { kind: 'prompt' });
      return call.askHost(...question).finally(() => {
        if (row.wait?.kind === 'prompt') setWait(undefined);
      });
    };
    const envelope = await tool.run(args, {
      session,
      signal,
      askHost,
      showImages,
      workspace,
      cwd,
      onWait: setWait,
      personMs: MAX_PERSON_MS,
      isWhole: (text) => call.resultsInView.has(text),
    });
    // A step that has run names its element better than a selector or a point does.
    const { steps } = (envelope.ok ? envelope.result : envelope.error) as Partial<BatchResult>;
    const found = steps?.map(({ element }) => element && printElement(element));
    row.summary.parts = summariseCall(tool.action, args, session.shown, found).parts;
    row.outcome = outcomeOf(envelope);
    if (signal.aborted && envelope.ok) {
      row.outcome = { kind: 'stopped', detail: 'It had already run to its end.' };
    }
    row.files = filesOf(envelope);
    return { envelope, row };
  }

  /** A panel's chat works in the Chrome that it was typed in. */
  #profileOf(mark: string): ProfileChoice {
    const { ownChrome } = this.#engine;
    return {
      get id() {
        return ownChrome?.browsers.find(({ peer }) => markOf(peer.id) === mark)?.peer.id;
      },
      isPending: false,
      absence: 'The Chrome profile whose side panel began this chat is not open.',
    };
  }

  /** Two chats with one title are told apart by the end of an id. */
  #labelFor(agentId: string, title = ''): string {
    const mark = agentId.slice(-4);
    if (!collapse(title)) return `DSH ${mark}`;
    const label = shorten(`DSH: ${collapse(title)}`, MAX_LABEL_CHARS - mark.length - 1);
    const isTaken = this.#engine.sessions.some(
      ({ identity }) => identity.label === label && identity.name !== sessionName(agentId),
    );
    return isTaken ? `${label} ${mark}` : label;
  }
}
