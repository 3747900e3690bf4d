import type browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { ChangeMessage } from '../../messages/changes.ts';
import type { MessagesNotice, SecretsNotice } from '../../messages/content.ts';
import type { RecorderMessage } from '../../messages/recording.ts';
import { findTab } from '../access/call.ts';
import { onChangeMessage } from '../guard/held-requests.ts';
import { notePageMessages } from '../observe/page-messages.ts';
import type { Recorder } from '../recording/recorder.ts';
import type { Stores } from '../stores/stores.ts';

type ContentMessage =
  RecorderMessage | SecretsNotice | MessagesNotice | (ChangeMessage & { touchedAt: number });

/** What a page's scripts report unasked. A promise is the reply. */
export function onContentMessage(
  stores: Stores,
  recorder: Recorder,
  ready: Promise<void>,
  given: unknown,
  sender: browser.Runtime.MessageSender & { origin?: string },
): Promise<unknown> | undefined {
  const message = given as ContentMessage;
  const { tab, origin } = sender;
  if ('recorded' in message) return ready.then(() => recorder.onMessage(message.recorded, sender));
  const site = siteOf(origin ?? '') ?? '';
  if ('change' in message) return ready.then(() => onChangeMessage(stores, message, tab?.id, site));
  if ('shown' in message) {
    return ready.then(() => notePageMessages(findTab(stores, tab?.id), site, message.shown));
  }
  for (const value of message.secrets) findTab(stores, tab?.id)?.session.noteSecret(value);
  return undefined;
}
