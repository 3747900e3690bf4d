// Follows whether the text that the agent last put in an editor has left with a change.
import { mayHoldText } from '../../risk/editor-text.ts';
import type { Entry } from '../../risk/circumstances.ts';
import type { Judged } from '../access/verdicts.ts';
import type { TrafficScope } from './scope.ts';

const MAX_WARNINGS = 3;

function unsentEntry({ page }: Judged): Entry | undefined {
  const entry = page.entries.findLast(({ unsentWords }) => unsentWords);
  return entry?.unsentWords?.length ? entry : undefined;
}

/** Call for every request. A save may take several, of which only one has the text. */
export function noteEditorText({ session, traffic }: TrafficScope, judged: Judged): void {
  const entry = unsentEntry(judged);
  if (!entry?.unsentWords || !mayHoldText(judged.change, entry.unsentWords)) return;
  entry.unsentWords = [];
  for (const logged of session.changeLog.of(judged.tab)) logged.lacksEditorText = undefined;
  traffic.save();
}

/** True once for each control whose click sends a body without the text. */
export function takeMissedText(judged: Judged): true | undefined {
  const [entry, deed] = [unsentEntry(judged), judged.cause?.deed];
  if (!entry || deed?.verb !== 'click' || judged.change.fields.length === 0) return undefined;
  const { missedBy = [] } = entry;
  if (missedBy.length >= MAX_WARNINGS || missedBy.includes(deed.element.name)) return undefined;
  entry.missedBy = [...missedBy, deed.element.name];
  return true;
}
