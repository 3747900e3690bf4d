// Edits of a conversation's history. Each host spells them differently, and a wrong one spoils the log.
import { createRequire } from 'node:module';
import type { Context } from '@deepseek-ai/cordis';
import type { Message } from '@deepseek-ai/dsh-llm';
import semver from 'semver';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import type { Settings } from '../../config/config.ts';
import { chooseStale, type PastResult } from '../context/retention.ts';
import { noteIn, resultBlocksOf, withResultText } from './messages.ts';

interface LogEvent {
  type: string;
  data: { message: Message; meta?: unknown };
}

/** As much of a session as any known host has. */
export interface HostSession {
  events?: readonly LogEvent[];
  eventAt?(seq: number): LogEvent | undefined;
  surface?: { nodes: Iterable<number> };
  append(type: string, data: object, options?: object): unknown;
}

interface TokenMeter {
  estimateMessage?(message: Message): number;
}

type LoggedResult = PastResult & { seq: number; event: LogEvent };
type RangeOf = (seq: number) => object;

function hostVersion(): string | undefined {
  try {
    return (
      createRequire(import.meta.url)('@deepseek-ai/dsh-tools/package.json') as { version: string }
    ).version;
  } catch {
    return undefined;
  }
}

/** No feature tells the two later spellings apart, so there the version has to. */
function spellingFor(session: HostSession, version = ''): RangeOf | undefined {
  const isIn = (range: string): boolean =>
    semver.satisfies(version, range, { includePrerelease: true });
  if (isIn('>=0.1.5-0 <0.3.0-0')) {
    return (seq) => ({ startSeq: seq, endSeq: seq });
  }
  const isOld = isIn('>=0.1.0-0 <0.1.5-0') || (version === '' && !session.eventAt);
  return isOld ? (seq) => ({ start: seq, end: seq }) : undefined;
}

function ourResults(session: HostSession, seqs: Iterable<number>): LoggedResult[] {
  const results: LoggedResult[] = [];
  let isSeen = false;
  for (const seq of [...seqs].reverse()) {
    const event = session.eventAt ? session.eventAt(seq) : session.events?.[seq];
    isSeen ||= event?.type === 'assistant/message';
    const note = event?.type === 'tool/result' && noteIn(event.data.meta);
    if (!note) continue;
    const blocks = resultBlocksOf(event.data.message);
    const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
    results.push({
      seq,
      event,
      note,
      text,
      isSeen,
      images: blocks.filter(({ type }) => type === 'image').length,
    });
  }
  return results.reverse();
}

export function highestRefOf(session: HostSession | undefined): number {
  const results = session ? ourResults(session, session.surface?.nodes ?? []) : [];
  return results.reduce((highest, { note }) => Math.max(highest, note.highestRef), 0);
}

/** Throws, with the log untouched, on a host that it is not sure of. */
export function stubStaleResults(
  session: HostSession,
  meter: TokenMeter | undefined,
  version: string | undefined,
  budgetTokens: number,
): void {
  const rangeOf = spellingFor(session, version);
  if (
    !rangeOf ||
    !session.surface ||
    !(session.eventAt ?? session.events) ||
    !meter?.estimateMessage
  ) {
    throw new Error(
      `the history of DSH ${version ?? 'of this version'} has no shape that is known here`,
    );
  }
  for (const { seq, event, note } of chooseStale(
    ourResults(session, session.surface.nodes),
    budgetTokens,
  )) {
    const { data } = event;
    const shadowedTokenCount = meter.estimateMessage(data.message);
    session.append('compaction/prune', {
      shadowedRange: { start: seq, end: seq },
      shadowedSeqs: [seq],
      shadowedTokenCount,
    });
    session.append(
      'tool/result',
      { ...data, message: withResultText(data.message, note.stub ?? '') },
      { surfaceOp: { op: 'replace', ...rangeOf(seq) }, sourceEventSeqs: [seq] },
    );
  }
}

/** It switches itself off at the first doubt. Nothing else depends on it. */
export function boundContext(ctx: Context, { config, warnings }: Settings): void {
  const version = hostVersion();
  let isOn = true;
  const listener = <T>({ agent }: { agent: { session: unknown } }, next: () => T): T => {
    try {
      if (isOn && config.contextRetention) {
        stubStaleResults(
          agent.session as HostSession,
          ctx.get('tokenMeter') as TokenMeter | undefined,
          version,
          config.contextBudgetTokens,
        );
      }
    } catch (error) {
      isOn = false;
      warnings.push(`Old views stay in the conversation: ${messageOf(error)}.`);
    }
    return next();
  };
  // Before the host weighs the conversation for compaction.
  ctx.on('agent/pre-step', listener, { prepend: true });
}
