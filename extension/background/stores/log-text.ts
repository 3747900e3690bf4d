// What may be written down of a page. No agent can read it, but it stays on disk.
import { maskUrl, WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { ActivityEntry } from '../../messages/activity.ts';

const MAX_TEXT_CHARS = 160;
/** A log needs no ids, so it also leaves out each long run of letters and digits, which may be a key. */
const OPAQUE_SEGMENT = /(?<=\/)(?=[^/]*\d)[\w.~=%-]{24,}(?=\/|$)/g;

export type NewEntry = Pick<ActivityEntry, 'deed' | 'subject' | 'place' | 'error'>;

export function loggedPath(path: string): string {
  return shorten(path.replace(/[?#;].*/s, '').replace(OPAQUE_SEGMENT, WITHHELD), MAX_TEXT_CHARS);
}

function loggedAddress(address: string): string {
  const [, site = '', path = ''] = /^(\w+:\/\/[^/?#]*)(.*)/s.exec(maskUrl(address)) ?? [];
  return shorten(site + loggedPath(path), MAX_TEXT_CHARS);
}

export function loggedText(text: string | undefined): string | undefined {
  return text && shorten(text.replace(/https?:\/\/\S+/g, loggedAddress), MAX_TEXT_CHARS);
}

export function loggedEntry({ subject, place, ...rest }: NewEntry): ActivityEntry {
  return {
    at: Date.now(),
    ...rest,
    subject: loggedText(subject),
    place: place && loggedAddress(place),
  };
}
