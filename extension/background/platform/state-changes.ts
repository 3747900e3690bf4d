import { Changes } from '../../../bridge/protocol/waiting.ts';

/** Notified when rules, cards, sessions or the connection change. */
export const stateChanges = new Changes();
