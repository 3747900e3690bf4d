import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { maskText } from '../../../bridge/protocol/secrets.ts';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import { printUrl } from '../../view/header.ts';
import type { AccessSettings } from '../stores/access-settings.ts';

const quoted = (text: string): string => JSON.stringify(shorten(maskText(collapse(text)), 300));

/**
 * A card as the host's own prompt shows it. Undefined where the host may not answer: in the
 * person's Chrome it never grants a site, and confirms only if they have opted in.
 */
export function hostQuestionFor(settings: AccessSettings, card: Card): string | undefined {
  if (card.kind === 'confirm' && settings.answersInHost && card.consequence !== 'crossing') {
    const { consequence, origin, verb, key, element, fields, change } = card;
    // The host logs its prompts, so it is told the fields' names and not their values.
    const names = fields.map(({ name }) => quoted(name)).join(', ');
    const action = [
      verb,
      key,
      quoted(element.name || element.role),
      element.row && `(${quoted(element.row)})`,
    ]
      .filter(Boolean)
      .join(' ');
    const sent = change ? `, which sends ${quoted(printEndpoint(change.kind))}` : '';
    return `Confirm (${consequence}) on ${origin}: ${action}${sent}${names && `, with ${names}`}`;
  }
  if (!settings.launch) return undefined;
  if (card.kind === 'site') {
    if (card.isForSharedTab) {
      return `Let the agent ${card.needs} in the tab that you shared, on ${card.origin}?`;
    }
    const level = card.needs === 'read' ? 'act' : card.needs;
    return `Let the agent use ${card.origin} (${level}) for this session? It asks for ${printUrl(card.url)}`;
  }
  if (card.kind === 'access') {
    return `Let the agent use ${card.sites.join(', ')} (${card.needs}) for this session? It says: ${quoted(card.reason)}`;
  }
  return undefined;
}
