import browser from 'webextension-polyfill';
import { shorten } from '../../bridge/protocol/text.ts';
import { ACTIVITY_KEY, type ActivityEntry, activitySchema } from '../messages/activity.ts';
import type { Session } from './sessions/session.ts';
import { stateChanges } from './state-changes.ts';
import { loadStored } from './stored.ts';

const MAX_ENTRIES = 1000;
const MAX_TEXT_CHARS = 160;
const SAVE_AFTER_MS = 500;
/** A long run of letters and digits in a path is likely a key, as in a link that resets a password. */
const OPAQUE_SEGMENT = /(?<=\/)(?=[^/]*\d)[\w.~=%-]{24,}(?=\/|$)/g;

function redacted(place: string): string {
  const [, site = '', path = ''] = /^(\w+:\/\/[^/?#]*)([^?#;]*)/.exec(place) ?? [];
  return shorten(
    site.replace(/\/\/.*@/, '//') + path.replace(OPAQUE_SEGMENT, '***'),
    MAX_TEXT_CHARS,
  );
}

/** What agents did and the person decided. No agent can read it. */
class ActivityLog {
  entries: ActivityEntry[] = [];
  #isDue = false;

  async load(): Promise<void> {
    this.entries = (await loadStored(ACTIVITY_KEY, activitySchema))?.entries ?? [];
  }

  add(
    session: Session | undefined,
    { subject, place, ...rest }: Omit<ActivityEntry, 'at' | 'session'>,
  ): void {
    this.entries.push({
      at: Date.now(),
      session: session?.record.label,
      ...rest,
      subject: subject && shorten(subject.replace(/https?:\/\/\S+/g, redacted), MAX_TEXT_CHARS),
      place: place && redacted(place),
    });
    if (this.entries.length > MAX_ENTRIES) this.entries.shift();
    if (!this.#isDue) setTimeout(() => void this.#save(), SAVE_AFTER_MS);
    this.#isDue = true;
    stateChanges.notify();
  }

  async clear(): Promise<void> {
    this.entries = [];
    stateChanges.notify();
    await this.#save();
  }

  async #save(): Promise<void> {
    this.#isDue = false;
    await browser.storage.local.set({ [ACTIVITY_KEY]: { format: 1, entries: this.entries } });
  }
}

export const activityLog = new ActivityLog();
