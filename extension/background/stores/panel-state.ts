import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { PageQuote } from '../../messages/panel.ts';

/** What the worker knows of the side panel. None of it outlives the worker. */
export class PanelState {
  readonly changes: Changes;
  /** In any window. */
  isOpen = false;
  /** What the person has chosen "Ask about this" on, until a panel has put it in its composer. */
  quote: PageQuote | undefined;
  /** The run whose notification the person has clicked, until a panel has shown it. */
  wantedRun: string | undefined;
  /** The tabs that go with the messages now on their way to the chat's host, by message. */
  readonly sentTabs = new Map<string, { chat: string; tabId: number; url: string }>();

  constructor(changes: Changes) {
    this.changes = changes;
  }

  update(change: Partial<Pick<PanelState, 'isOpen' | 'quote' | 'wantedRun'>>): void {
    Object.assign(this, change);
    this.changes.notify();
  }
}
