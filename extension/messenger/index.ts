// Carries the wrappers' questions to the worker. It reads nothing of its page, so it runs in ungranted frames too.
import { type Messenger, MESSENGER_ENTRY } from '../messages/changes.ts';
import { PageMessenger } from './messenger.ts';

// An element whose id is this name shows on the window too, and is no property of its own.
if (!Object.hasOwn(globalThis, MESSENGER_ENTRY)) {
  Object.defineProperty(globalThis, MESSENGER_ENTRY, { value: new PageMessenger() });
}

(Reflect.get(globalThis, MESSENGER_ENTRY) as Messenger).start();
