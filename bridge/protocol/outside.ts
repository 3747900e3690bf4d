// What has happened outside the page, where a view cannot show it.

/** What Chrome can ask the person to allow, by the Permissions API's name where it has one. */
export const PERMISSIONS = {
  geolocation: 'the location',
  notifications: 'notifications',
  camera: 'the camera',
  microphone: 'the microphone',
  screen: 'a screen to share',
  midi: 'MIDI devices',
  device: 'a device',
  passkey: 'a passkey',
};
export type Permission = keyof typeof PERMISSIONS;

export const OUTSIDE_KINDS = [
  'print',
  'printFrame',
  'printPopup',
  'copy',
  'paste',
  'permission',
  'blockedPermission',
  'password',
  'download',
  'blockedPopup',
  'pdf',
  'pdfFrame',
  'pdfViewer',
] as const;
export type OutsideKind = (typeof OUTSIDE_KINDS)[number];
