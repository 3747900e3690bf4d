import { defineManifest } from '@crxjs/vite-plugin';
import { EXTENSION_ID } from './bridge/protocol/installation.ts';
import packageJson from './package.json' with { type: 'json' };

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));

export default defineManifest({
  manifest_version: 3,
  name: '__MSG_name__',
  description: '__MSG_description__',
  default_locale: 'en',
  version: packageJson.version,
  // A public key. It fixes the id that the relay accepts, in whatever folder the extension lies.
  key: 'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAopD/Y58LdkF/DgalsnuUaIMKbzIOjvP9mF2RlVaZ9epQjXaEyQWEHBr45sbb+5toKU5/S7MKJDbuyCUwl9FG5VpKQvAa3BrQ5eUYaqQTg5XkGtLNEHQ4a/p6tmnYM7Y/YujcpjNMZEexOicW425macWFd0y1yFUkXxuvI8HgsMLAV/UXX+brDZx1QsNtyHtDKjMOGSsvmQ1h0bdZQnzrob7hlZP0bbZ+K/JtCyWS6L9xwHWqMUQPTZML2DkxGBmR/w0SGMdFvDhDeZ+8v0h91y+K9j3wvZq6YQ5xwgiwQnP4DlQV6pWMVOxJ9Zic+sSiEaL2JdsHepd8lI9Hk7Wn1QIDAQAB',
  // The first release that can keep local storage, with its grants and pairing, from content scripts.
  minimum_chrome_version: '140',
  icons,
  action: { default_icon: icons, default_title: '__MSG_name__' },
  background: { service_worker: 'extension/background/worker.ts', type: 'module' },
  side_panel: { default_path: 'extension/panel/index.html' },
  commands: {
    _execute_action: { suggested_key: { default: 'Alt+Shift+D' } },
    'share-tab': { suggested_key: { default: 'Alt+Shift+S' }, description: '__MSG_shareMenu__' },
  },
  permissions: [
    'alarms',
    'contextMenus',
    'debugger',
    'declarativeNetRequest',
    'downloads',
    'notifications',
    'offscreen',
    'scripting',
    'sidePanel',
    'storage',
    'tabGroups',
    'unlimitedStorage',
    'webNavigation',
    'webRequest',
  ],
  host_permissions: ['http://*/*', 'https://*/*'],
  // Without this key any extension could message ours, and Chrome warns of an empty list.
  externally_connectable: { ids: [EXTENSION_ID] },
  incognito: 'not_allowed',
});
