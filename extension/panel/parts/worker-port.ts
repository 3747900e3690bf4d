import { type BirpcReturn, createBirpc } from 'birpc';
import { useLayoutEffect, useReducer } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { ChatEvent } from '../../../bridge/protocol/chat.ts';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { Changes, sleep } from '../../../bridge/protocol/waiting.ts';
import type {
  ChatCall,
  ChatReply,
  PanelCommand,
  PanelFunctions,
  Topic,
  Topics,
  WorkerFunctions,
} from '../../messages/panel.ts';
import type { RunDetails, TablePreview, TableRequest } from '../../messages/runs.ts';
import type { Task } from '../../messages/tasks.ts';
import type { Word } from './words.ts';

const RECONNECT_MS = 200;
const TRIES = 5;
/** Longer than the worker waits for a chat's host. */
const REPLY_WAIT_MS = 90_000;

export interface Problem {
  word: Word;
  detail?: string;
}

const topics = new Map<Topic, { changes: Changes; value?: unknown }>();
const chatListeners = new Set<PanelFunctions['chatEvent']>();
let onProblem: (problem: Problem | undefined) => void = () => undefined;
let current: BirpcReturn<WorkerFunctions, PanelFunctions> | undefined;

const functions: PanelFunctions = {
  publish(topic, value) {
    const known = topics.get(topic);
    if (known) Object.assign(known, { value }).changes.notify();
  },
  chatEvent: (host, event) => chatListeners.forEach((listener) => listener(host, event)),
};

/** The port closes when Chrome stops the worker, and opening it again starts the worker. */
function worker(): BirpcReturn<WorkerFunctions, PanelFunctions> {
  if (current) return current;
  const port = browser.runtime.connect();
  const remote = createBirpc<WorkerFunctions, PanelFunctions>(functions, {
    post: (data) => port.postMessage(data),
    on: (listener) => port.onMessage.addListener(listener),
    eventNames: ['subscribe'],
    timeout: REPLY_WAIT_MS,
  });
  port.onDisconnect.addListener(() => {
    current = undefined;
    remote.$close(new Error("The extension's worker has stopped."));
    setTimeout(worker, RECONNECT_MS);
  });
  for (const topic of topics.keys()) void remote.subscribe(topic);
  return (current = remote);
}

/** Draws the component again at each change. */
export function useChanges(changes: Changes | undefined): void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => changes?.subscribe(redraw), [changes]);
}

/** The topic's value, which is undefined until it first arrives. The panel keeps to a topic once it has used it. */
export function useTopic<T extends Topic>(topic: T): Topics[T] | undefined {
  if (!topics.has(topic)) {
    void worker().subscribe(topic);
    topics.set(topic, { changes: new Changes() });
  }
  const known = topics.get(topic);
  useChanges(known?.changes);
  return known?.value as Topics[T] | undefined;
}

/** Told how each command ended: why it failed, or undefined. */
export function watchProblems(listener: typeof onProblem): void {
  onProblem = listener;
}

export function reportProblem(problem: Problem | undefined): void {
  onProblem(problem);
}

export function problemOf(detail: string | undefined): Problem | undefined {
  return detail === undefined ? undefined : { word: 'commandProblem', detail };
}

/** A command may be sent twice, since each names a state. */
async function deliver(command: PanelCommand): Promise<string | undefined> {
  for (let tries = 1; ; tries += 1) {
    try {
      return (await worker().decide(command)).problem;
    } catch (error) {
      if (tries === TRIES) return messageOf(error);
      await sleep(RECONNECT_MS);
    }
  }
}

/** Resolves with whether it has worked. The panel says why if it has not. */
export async function request(command: PanelCommand): Promise<boolean> {
  const problem = problemOf(await deliver(command));
  onProblem(problem);
  return problem === undefined;
}

export function send(command: PanelCommand): void {
  void request(command);
}

export function readRun(id: string): Promise<RunDetails> {
  return worker().readRun(id);
}

export function previewTable(table: TableRequest): Promise<TablePreview> {
  return worker().previewTable(table);
}

export function readTask(id: string): Promise<Task | undefined> {
  return worker().readTask(id);
}

export async function callChatHost(call: ChatCall): Promise<ChatReply> {
  try {
    return await worker().chat(call);
  } catch {
    return { isCutOff: true };
  }
}

/** Returns the function that stops listening. */
export function onChatEvent(listener: (host: string, event: ChatEvent) => void): () => void {
  chatListeners.add(listener);
  return () => chatListeners.delete(listener);
}
