import { maskUrl, WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { ACTIVITY_KEY, type ActivityEntry, activitySchema } from '../../messages/activity.ts';
import { stateChanges } from '../platform/state-changes.ts';
import { storage } from '../platform/storage.ts';
import type { Session } from '../sessions/session.ts';
import { isSensitive } from './access-settings.ts';

const MAX_ENTRIES = 1000;
const MAX_TEXT_CHARS = 160;
const SAVE_AFTER_MS = 500;
/** A log needs no ids, so it also leaves out each long run of letters and digits, which may be a key. */
const OPAQUE_SEGMENT = /(?<=\/)(?=[^/]*\d)[\w.~=%-]{24,}(?=\/|$)/g;

function withoutSecrets(place: string): string {
  const [, site = '', path = ''] = /^(\w+:\/\/[^/?#]*)([^?#;]*)/.exec(maskUrl(place)) ?? [];
  return shorten(site + path.replace(OPAQUE_SEGMENT, WITHHELD), MAX_TEXT_CHARS);
}

/** What agents did and the person decided. No agent can read it. */
class ActivityLog {
  entries: ActivityEntry[] = [];
  #isDue = false;

  async load(): Promise<void> {
    this.entries = (await storage.read(ACTIVITY_KEY, { schema: activitySchema }))?.entries ?? [];
  }

  add(
    session: Session | undefined,
    { subject, place, ...rest }: Omit<ActivityEntry, 'at' | 'session'>,
  ): void {
    const site = siteOf(place ?? '');
    // An element's name and a page's path are words of that site.
    if (session && site && isSensitive(site)) [subject, place] = [undefined, site];
    this.entries.push({
      at: Date.now(),
      session: session?.record.label,
      ...rest,
      subject:
        subject && shorten(subject.replace(/https?:\/\/\S+/g, withoutSecrets), MAX_TEXT_CHARS),
      place: place && withoutSecrets(place),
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
    await storage.tryWrite(ACTIVITY_KEY, { format: 1, entries: this.entries });
  }
}

export const activityLog = new ActivityLog();
