// A DSH plugin for one task. It writes the trace, keeps the limits, and takes the last screenshot.
import { appendFileSync } from 'node:fs';

export const inject = ['tools'];

const RECORDED = new Set(['tool/call', 'tool/result', 'assistant/message', 'turn/end']);

export function apply(ctx, { trace, timeoutMs, maxRounds }) {
  const record = (type, data) =>
    appendFileSync(trace, `${JSON.stringify({ type, at: Date.now(), data })}\n`);
  const seen = new Set();
  let agent;
  let rounds = 0;

  const takeScreenshot = async () => {
    const call = (callId, args) =>
      ctx.tools.execute({
        callId,
        name: 'browser_call',
        arguments: args,
        agent,
        signal: AbortSignal.timeout(20_000),
      });
    // With no call so far there is no browser, and none is to be started for this.
    if (seen.size > 0) {
      await call('final', { action: 'observe.screenshot', args: { filename: 'final.png' } });
    }
  };
  const giveUp = async (reason) => {
    record('limit', reason);
    await takeScreenshot().catch(() => undefined);
    process.exit(0);
  };

  ctx.on('session/event', (_session, { type, data }) => {
    const callId = type === 'tool/result' && data.message.source.callId;
    // A result comes again when it is replaced by a stub.
    if (!RECORDED.has(type) || seen.has(callId)) return;
    if (callId) seen.add(callId);
    record(type, data);
  });
  ctx.on('agent/pre-step', async (step, next) => {
    if (!agent) setTimeout(() => giveUp('timeout'), timeoutMs).unref();
    ({ agent } = step);
    rounds += 1;
    if (rounds > maxRounds) await giveUp('too_many_rounds');
    return next();
  });
  ctx.on('agent/turn-stopping', takeScreenshot);
}
