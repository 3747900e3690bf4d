// The person's standing answers about kinds of change: for one session, or for good.
import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { type ChangeKind, isSameKind, type KindRule } from '../../messages/kinds.ts';
import type { Consent } from '../stores/causes.ts';
import type { Stores } from '../stores/stores.ts';
import type { SessionScope } from './call.ts';

/** For how long the kind is allowed, if it is. */
export function allowanceOf({ stores, session }: SessionScope, kind: ChangeKind): Consent['lasts'] {
  if (stores.kinds.answerTo(kind) === 'allowed') return 'always';
  return session.record.kinds.some((each) => isSameKind(each, kind)) ? 'session' : undefined;
}

export async function allowKind(
  scope: SessionScope,
  kind: ChangeKind,
  lasts: NonNullable<Consent['lasts']>,
): Promise<void> {
  const { stores, session } = scope;
  if (stores.kinds.answerTo(kind) || allowanceOf(scope, kind) === lasts) return;
  if (lasts === 'always') return setKind(stores, kind, 'allowed');
  session.record.kinds.push(kind);
  await session.save();
}

/** With no answer, the kind is forgotten. Either way, no session keeps an answer of its own. */
export async function setKind(
  stores: Stores,
  kind: ChangeKind,
  answer: KindRule['answer'] | undefined,
): Promise<void> {
  const { kinds, sessions, decisions } = stores;
  const isIt = (other: ChangeKind): boolean => isSameKind(other, kind);
  decisions.add({
    deed: answer ? 'kind' : 'unkind',
    subject: stores.settings.isSensitive(kind.site) ? undefined : printEndpoint(kind),
    place: kind.site,
  });
  const saving = sessions.live().map((session) => {
    session.record.kinds = session.record.kinds.filter((each) => !isIt(each));
    return session.save();
  });
  await Promise.all([answer ? kinds.set(kind, answer) : kinds.remove(isIt), ...saving]);
}
