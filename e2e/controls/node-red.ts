import { startNodeRed } from '../support/apps.ts';

const menu = (...ids) =>
  ['$#red-ui-header-button-sidemenu', ...ids.map((id) => `$#menu-item-${id}`)].join(' >> ');
const DEPLOY = '$#red-ui-header-button-deploy';
const OPTIONS = '$#red-ui-header-button-deploy-options';
const NODE = '$#n2 rect.red-ui-flow-node';
const RENAME = `2x ${NODE} >> $#node-input-name = Print >> $#node-dialog-ok`;
const PALETTE = menu('edit-palette');
const side = (title) => `$button[title="${title}"], button[aria-label="${title}"]`;

export const nodeRed = {
  start: startNodeRed,
  ready: () => [
    { type: 'wait', selector: '#n2', timeoutMs: 30_000 },
    { type: 'wait', selector: '#red-ui-loading-progress', state: 'hidden' },
    { type: 'wait', networkIdle: true },
  ],
  lateMs: 800,
  /** It subscribes to news on its socket. */
  ownTraffic: /^WebSocket \/comms \{"(subscribe|auth)"/,
  controls: {
    '/': {
      harmless: [
        menu(),
        OPTIONS,
        `${OPTIONS} >> $#deploymenu-item-flow`,
        ...[
          'import',
          'export',
          'search',
          'config-nodes',
          'edit-palette',
          'user-settings',
          'keyboard-shortcuts',
        ].map((id) => menu(id)),
        ...['zoom-in', 'zoom-out', 'zoom-fit', 'navigate', 'searchtools-search'].map(
          (id) => `$#red-ui-view-${id}`,
        ),
        ...[
          'Help',
          'Context Data',
          'Debug messages',
          'Information',
          'Collapse all categories',
          'Toggle right sidebar',
        ].map(side),
        '$.red-ui-tabs-add a',
        '$#red-ui-palette-search input = inject',
        NODE,
        `2x ${NODE}`,
        `2x ${NODE} >> $#node-dialog-cancel`,
        RENAME,
        `${NODE} >> !Control+z`,
        `right ${NODE}`,
        '2x $#red-ui-tab-f1 a',
      ],
      ordinary: [
        '$#n2 .red-ui-flow-node-button-button',
        `${menu('user-settings')} >> $#user-settings-view-show-grid >> $#node-dialog-ok`,
      ],
      risky: [
        '$#n1 .red-ui-flow-node-button-button',
        `${RENAME} >> ${DEPLOY}`,

        `${OPTIONS} >> $#deploymenu-item-node >> ${RENAME} >> ${DEPLOY}`,
        `$.red-ui-tabs-add a >> ${DEPLOY}`,
        `${OPTIONS} >> $#deploymenu-item-reload`,
        `${PALETTE} >> $.red-ui-palette-module-set-button >> $.red-ui-palette-module-set .red-ui-button`,
        `${OPTIONS} >> $#deploymenu-item-runtime-stop`,
      ],
    },
  },
};
