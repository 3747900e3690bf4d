import { printElement } from '../../../bridge/protocol/text.ts';
import { type Inspected, isObstacle } from '../../messages/content.ts';
import { requireSite } from '../access/grants.ts';
import { awaitTurn } from '../access/turn.ts';
import type { PageElement } from '../page/frame.ts';
import { labelOf, obstacleError } from '../page/obstacles.ts';
import type { ActablePage } from '../page/page.ts';

/** A page that is about to get input, as one step sees it. */
export interface InputPage extends ActablePage {
  /** Chrome allows no real input here, so the content script sends synthetic events. */
  isSynthetic?: boolean;
  /** The step sends no form. Reading the whole form at each of its fields would take quadratic time. */
  skipsForm?: boolean;
}

/** An element that the agent may act on, with what was seen of it. */
export interface ResolvedTarget extends PageElement {
  info: Inspected;
  label: string;
}

export async function resolveTarget(
  page: InputPage,
  { frame, handle, point }: PageElement,
): Promise<ResolvedTarget> {
  const { session, tab } = page;
  // Here and not only at the input, or what is seen could be out of date by the time that the person has answered.
  await requireSite(page, frame.origin ?? frame.url, 'act', tab.name);
  // The wait for an element can be long, and a pause meanwhile holds this step too.
  await awaitTurn(page);
  const info = await frame.ask('inspect', { handle, skipsForm: page.skipsForm });
  if (isObstacle(info)) throw obstacleError(page, `Ref ${tab.refs.refOf(handle)}`, info);
  for (const value of info.secrets) session.noteSecret(value);
  if (session.doing) session.noteDoing({ ...session.doing, subject: printElement(info) });
  return { frame, handle, point, info, label: labelOf(page, info) };
}
