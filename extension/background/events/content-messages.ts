import type { InputReceipt, SecretsNotice } from '../../messages/content.ts';
import { findTab } from '../access/call.ts';
import type { Stores } from '../stores/stores.ts';

/** What a content script reports unasked: the receipt for an input, or what its secret fields hold. */
export function onContentMessage(
  stores: Stores,
  message: unknown,
  tabId: number | undefined,
): void {
  const { secrets } = message as Partial<SecretsNotice>;
  if (!secrets) return stores.receipts.add(message as InputReceipt);
  for (const value of secrets) findTab(stores, tabId)?.session.noteSecret(value);
}
