// What the plugin and its part of DSH's web page agree on.
import type { Mode } from '../../bridge/protocol/access.ts';
import type { Wait } from '../../bridge/protocol/messages.ts';
import type { Label } from '../../bridge/protocol/steps.ts';
import type { CallSummary } from '../tools/call-summary.ts';
import type { Outcome } from '../../bridge/protocol/outcome.ts';

export const NAMESPACE = 'chrome-agent';
/** The page asks for these relative to itself, since a proxy may serve it under a prefix. */
export const STATUS_PATH = 'chrome-agent/status';
export const CALLS_PATH = 'chrome-agent/calls';
export const COMMAND = 'browser';
/** The key of what is stored beside a result. */
export const NOTE_KEY = 'chromeAgent';

/** DSH may hand a file to the system, which would run a program. A site chooses a download's name. */
export const NO_PROGRAM =
  /\.(png|jpe?g|gif|webp|pdf|txt|md|csv|jsonl?|har|docx|xlsx|pptx|mp[34])$/i;

/** Each takes effect at once. Which browser is driven is not among them: that is for the config alone. */
export const CARD_CHOICES = {
  automationMode: ['read-only', 'standard', 'relaxed', 'autonomous'],
  approvalMode: ['off', 'mutating', 'always'],
  evidence: ['disk', 'memory'],
  evidenceMaxDays: [1, 7, 30],
  contextRetention: [true, false],
} as const;
export type CardKey = keyof typeof CARD_CHOICES;
export const CARD_KEYS = Object.keys(CARD_CHOICES) as CardKey[];

export type CardValues = Partial<Record<CardKey, string | number | boolean>>;

/** Any program of this machine can ask for it, so it names no site and no chat. */
export interface WebStatus {
  state: 'connected' | 'waiting' | 'launched' | 'broken';
  /** Each tool's name, with the action that it runs unless its arguments name that. */
  tools: { name: string; action?: string }[];
  labels: Partial<Record<string, Label>>;
  /** The values in force. */
  values: CardValues;
  /** The mode in Chrome's side panel. */
  browserMode?: Mode;
}

/** A call's row. It is stored beside the result, except where DSH drops that, as it does at a Stop. */
export interface CallRow {
  summary: CallSummary;
  wait?: Wait | { kind: 'prompt'; site?: undefined };
  outcome?: Outcome;
  files?: string[];
}

/** A chat's latest calls, by their ids. Only who knows the chat's id gets them. */
export type CallRows = Partial<Record<string, CallRow>>;
