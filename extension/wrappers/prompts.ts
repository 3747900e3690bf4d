// Chrome asks the person about these, and tells an extension nothing. They are only reported, and go on as they would.
import type { Permission } from '../../bridge/protocol/outside.ts';
import { reporter } from './outside.ts';
import { wrap } from './wrap.ts';

type Asks = Permission[] | ((options?: Record<string, unknown>) => Permission[]);

/** Each is a class, its methods, and what they ask for. */
const PROMPTS: [string, string[], Asks][] = [
  ['Geolocation', ['getCurrentPosition', 'watchPosition'], ['geolocation']],
  ['Notification', ['requestPermission'], ['notifications']],
  ['PushManager', ['subscribe'], ['notifications']],
  [
    'MediaDevices',
    ['getUserMedia'],
    (wanted) => [
      ...(wanted?.video ? (['camera'] as const) : []),
      ...(wanted?.audio ? (['microphone'] as const) : []),
    ],
  ],
  ['MediaDevices', ['getDisplayMedia'], ['screen']],
  ['Navigator', ['requestMIDIAccess'], ['midi']],
  ['USB', ['requestDevice'], ['device']],
  ['HID', ['requestDevice'], ['device']],
  ['Bluetooth', ['requestDevice'], ['device']],
  ['Serial', ['requestPort'], ['device']],
  [
    'CredentialsContainer',
    ['get', 'create'],
    // A conditional request shows nothing until the person picks it in a field.
    (wanted) => (wanted?.publicKey && wanted.mediation !== 'conditional' ? ['passkey'] : []),
  ],
];

async function reportPrompt(detail: Permission): Promise<void> {
  const report = reporter();
  if (!report) return;
  // Chrome keeps no answer for a choice of screen, device or passkey.
  const { state } = await navigator.permissions
    .query({ name: detail as PermissionName })
    .catch(() => ({ state: 'prompt' }));
  if (state === 'granted') return;
  await report({ kind: state === 'denied' ? 'blockedPermission' : 'permission', detail });
}

export function wrapPrompts(): void {
  for (const [className, methods, asks] of PROMPTS) {
    const type = Reflect.get(window, className) as { prototype: object } | undefined;
    for (const name of methods) {
      const owner = [type, type?.prototype].find((each) => each && name in each);
      if (!owner) continue;
      wrap(owner, name, (_self, args: [Record<string, unknown>?], original) => {
        for (const each of Array.isArray(asks) ? asks : asks(args[0])) void reportPrompt(each);
        return original(...args);
      });
    }
  }
  // After a page's first download, Chrome asks before it even sends the request for the next.
  navigation.addEventListener('navigate', ({ downloadRequest, destination: { url } }) => {
    if (downloadRequest !== null) {
      void reporter()?.({ kind: 'download', detail: url.slice(0, 2000) });
    }
  });
}
