import { maskText, maskUrl } from '../../../bridge/protocol/secrets.ts';
import type { Session } from '../sessions/session.ts';

/** A picture's bytes, and a path on disk. */
const VERBATIM_KEYS = new Set(['data', 'path']);

/** A copy of what an operation answers, with the credentials in its addresses masked. */
export function redacted<T>(value: T, session: Session, key = ''): T {
  const isKnown = (text: string): boolean => session.fieldSecrets.has(text);
  if (VERBATIM_KEYS.has(key)) return value;
  if (typeof value === 'string') {
    const isAddress = key === 'url' || (key === 'title' && !value.includes(' '));
    return (isAddress ? maskUrl(value, isKnown) : maskText(value, isKnown)) as T;
  }
  if (Array.isArray(value)) return value.map((item: unknown) => redacted(item, session)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([name, field]: [string, unknown]) => [
    name,
    redacted(field, session, name),
  ]);
  return Object.fromEntries(fields) as T;
}
