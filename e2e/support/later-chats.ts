// The chat's services of DSH 0.1.7-rc.2, after packages/api/session-controller, packages/core/agent-loop and
// packages/preset/agent-preset-registry. Its log has format 4, and no pieces of an answer.

class LaterAgent {
  status = 'idle';
  log = [];
  queue = [];
  turn = 0;

  constructor(host, id, preset) {
    Object.assign(this, { host, id, preset });
    this.session = { id, header: { version: 4 } };
    const note = (name) => (value) => (this[name] = value);
    const scoped = {
      tools: {
        restrict: note('restriction'),
        presentAs: note('presentation'),
        get: (name) => name,
      },
      systemPrompt: { section: note('prompt') },
    };
    this.ctx = { get: (name) => scoped[name], preset };
  }

  append(type, data) {
    const event = { type, seq: this.log.length, data: JSON.parse(JSON.stringify(data)) };
    this.log.push(event);
    this.host.root.emit('session/event', this.session, event);
  }

  inject(message) {
    this.append('agent/inbox/spliced', {
      target: 'next-step',
      start: this.queue.length,
      inserted: [message],
    });
    this.queue.push(message);
  }

  begin() {
    this.status = 'running';
    this.append('turn/start', { turn: (this.turn += 1) });
    this.append('agent/inbox/spliced', {
      target: 'next-step',
      start: 0,
      removedCount: this.queue.length,
      inserted: [],
    });
    for (const message of this.queue.splice(0)) this.append('user/message', message);
  }

  frame(frame) {
    this.host.root.emit('agent/assistant-stream', { agent: this, frame });
  }

  stream(text) {
    this.frame({ type: 'start', turn: this.turn, step: 1 });
    this.frame({ type: 'chunk', chunk: { type: 'text-delta', index: 0, text } });
  }

  commit(text) {
    this.append('assistant/message', {
      turn: this.turn,
      step: 1,
      message: { content: [{ type: 'text', text }] },
    });
    this.frame({ type: 'end', outcome: { kind: 'committed' } });
  }

  /** `inPage` stands for DSH's own page, which answers last. */
  async ask(questions, inPage) {
    const [callId, request] = [crypto.randomUUID(), { agent: this, questions }];
    this.append('tool/call', {
      callId,
      name: 'ask_user_question',
      arguments: JSON.stringify({ questions }),
    });
    const answer = await this.host.root.waterfall('user-questions/request', request, () =>
      inPage(request),
    );
    const content = [{ type: 'text', text: JSON.stringify(answer) }];
    this.append('tool/result', { message: { role: 'tool', toolCallId: callId, content } });
    return answer;
  }

  cancel(reason) {
    if (this.status === 'idle') return;
    this.status = 'idle';
    this.append('turn/end', { turn: this.turn, reason: { kind: 'aborted', reason } });
  }
}

export function laterChats() {
  const [agents, presets] = [new Map(), new Map()];
  const host = { agents, presets, root: undefined };
  const existing = (id) => {
    if (!agents.has(id)) throw new Error(`session "${id}" not found`);
    return agents.get(id);
  };
  host.services = {
    agents,
    agentPresets: {
      register: async (preset) => (presets.set(preset.id, preset), () => presets.delete(preset.id)),
      composedPreset: ({ preset }) => preset,
    },
    sessionController: {
      async list(_request, signal) {
        signal.throwIfAborted();
        const items = [...agents.values()].map(({ id, status }) => ({
          sessionId: id,
          updatedAt: Date.now(),
          running: status === 'running',
          blank: false,
          projections: { values: { title: 'A later chat' } },
        }));
        return { items };
      },
      inspect: async (id) => ({ events: [...existing(id).log] }),
      resolveAgent: async (id) =>
        agents.has(id) ? { agent: agents.get(id) } : { error: { code: 'session/not-found' } },
      async create({ sessionId, agentPreset }) {
        if (!presets.has(agentPreset)) throw new Error(`unknown preset "${agentPreset}"`);
        agents.set(sessionId, new LaterAgent(host, sessionId, agentPreset));
        host.root.emit('agent/created', { agent: agents.get(sessionId) });
        return { sessionId };
      },
      async prompt({ requestId, sessionId, content }, signal) {
        signal.throwIfAborted();
        const agent = existing(sessionId);
        agent.inject({
          id: crypto.randomUUID(),
          role: 'user',
          source: { kind: 'user', rpcId: requestId },
          content,
        });
        if (agent.status === 'idle') agent.begin();
        return { accepted: true };
      },
    },
  };
  return host;
}
