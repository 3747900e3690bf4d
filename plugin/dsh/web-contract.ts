// What the plugin and its part of DSH's web page agree on.

export const NAMESPACE = 'chrome-agent';
export const STATUS_PATH = '/chrome-agent/status';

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

/** Any page of this machine can ask for it, so it names nothing of the person's. */
export interface WebStatus {
  state: 'connected' | 'waiting' | 'launched' | 'broken';
  tools: string[];
}
