// A panel names a chat by a random id, and the session's id is made of that and of the panel's profile.
// So no request can name another profile's chat or a session that DSH made, and a restart loses no binding.
import { createHash } from 'node:crypto';

const SESSION_ID = /^chrome-([0-9a-f]{12})-([0-9a-f-]{36})$/;

export function markOf(id: string): string {
  return createHash('sha256').update(id).digest('hex').slice(0, 12);
}

export function sessionIdOf(browserId: string, chat: string): string {
  return `chrome-${markOf(browserId)}-${chat.toLowerCase()}`;
}

/** Undefined for a session that no panel made. */
export function panelChatOf(sessionId: string): { profileMark: string; chat: string } | undefined {
  const [, profileMark, chat] = SESSION_ID.exec(sessionId) ?? [];
  return profileMark && chat ? { profileMark, chat } : undefined;
}
