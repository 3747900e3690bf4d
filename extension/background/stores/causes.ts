// What the gate remembers of one document: the agent's last input, and what the page sends by itself.
import type { ConfirmCard } from '../../messages/cards.ts';
import type { Grade } from '../../messages/changes.ts';
import type { ChangeKind } from '../../messages/kinds.ts';
import type { Sample } from '../../risk/background.ts';
import type { Field } from '../../risk/change.ts';
import type { ControlReading, Entry } from '../../risk/circumstances.ts';
import type { Handle } from '../../view/nodes.ts';
import type { RecipeScope } from '../sessions/call-state.ts';

/** A yes of the person's, which also holds for the further changes of the same step. */
export interface Consent {
  grade: Grade;
  until: number;
  /** Where they gave it. Absent if a standing answer or the mode has spared them the card. */
  by?: 'card' | 'host';
  /** The key of the kind that the card showed. */
  kind?: string;
  /** They have allowed its kind, so the kinds that come with it are remembered too. */
  lasts?: 'session' | 'always';
  /** The form that the card showed. It does not hold for that form with other values. */
  shown?: { url: string; isForm: boolean; fields: Field[]; isSent?: boolean };
}

/** An input of the agent's. What the page sends from then on is put down to it. */
export interface Cause {
  id: string;
  at: number;
  site: string;
  /** How a card words it. */
  deed: Pick<ConfirmCard, 'verb' | 'key' | 'element'>;
  control: ChangeKind['control'];
  reading: ControlReading;
  target?: { documentId: string; handle: Handle };
  recipe?: RecipeScope;
  consent?: Consent;
  hasSent?: boolean;
  /** It was given in a shared tab, in a turn that has ended since. Its autosave is still the turn's. */
  outlastsTurn?: boolean;
}

/** A change that the person has said no to. */
export interface Refusal {
  digest: string;
  /** Until they allow another change there, no standing answer holds for this endpoint. */
  endpoint?: string;
  kind: string;
  cause: string | undefined;
}

export interface PageTraffic {
  documentId?: string;
  cause?: Cause;
  /** The input on the page before that led here. */
  ledHere?: Cause;
  entries: Entry[];
  background: Sample[];
  refusals: Refusal[];
}

export function newPageTraffic(documentId?: string): PageTraffic {
  return { documentId, entries: [], background: [], refusals: [] };
}

export function setsField({ deed: { verb, element } }: Cause): boolean {
  return verb === 'fill' || verb === 'select' || /^(checkbox|radio)$/.test(element.role);
}
