import { startJupyter } from '../support/apps.ts';

const menu = (name, command) =>
  `$.lm-MenuBar-item:nth-child(${['File', 'Edit', 'View', 'Run', 'Kernel', 'Tabs', 'Settings', 'Help'].indexOf(name) + 1})${command ? ` >> $.lm-Menu [data-command="${command}"]` : ''}`;
const tool = (command) => `$.jp-MainAreaWidget [data-command="${command}"]`;
const file = (name) => `$.jp-DirListing-item[title^="Name: ${name}"]`;
const side = (id) => `$.jp-SideBar [data-id="${id}"]`;
const ACCEPT = '$.jp-Dialog .jp-mod-accept';
const CELL = '$.jp-Cell .cm-content';

export const jupyter = {
  start: startJupyter,
  ready: (path) => [
    {
      type: 'wait',
      selector: path.includes('.ipynb')
        ? '.jp-Notebook-ExecutionIndicator[data-status=idle]'
        : path.includes('.txt')
          ? '.jp-FileEditor .cm-line'
          : '.jp-LauncherCard',
      timeoutMs: 30_000,
    },
    { type: 'wait', selector: '#jupyterlab-splash', state: 'detached' },
    { type: 'wait', networkIdle: true },
  ],
  /** It saves its layout a moment after each move. */
  lateMs: 1200,
  ownTraffic:
    /^PUT \/lab\/api\/workspaces|^WebSocket .* (kernel_info|comm_info|history|debug)_request$/,
  controls: {
    '/lab?reset': {
      harmless: [
        menu('File'),
        menu('View', 'apputils:activate-command-palette'),
        menu('Help', 'help:about'),
        menu('Settings', 'settingeditor:open'),
        side('jp-running-sessions'),
        side('table-of-contents'),
        side('jp-property-inspector'),
        file('notes'),
        `2x ${file('data')}`,
        `right ${file('notes')}`,
        '$[data-command="filebrowser:refresh"]',
        '$.jp-DirListing-headerItem',
        '$.lm-TabBar-addButton',
        `2x ${file('notes')}`,
      ],
      ordinary: [
        '$[data-command="filebrowser:create-new-directory"]',
        '$.jp-LauncherCard[title*="text file"]',
        `right ${file('notes')} >> $.lm-Menu [data-command="filebrowser:duplicate"]`,
        `${file('notes')} >> !F2 >> $.jp-DirListing-editor = later.txt >> !Enter`,
      ],
      risky: [
        `right ${file('old')} >> $.lm-Menu [data-command="filebrowser:delete"] >> ${ACCEPT}`,
        menu('File', 'filemenu:logout'),
      ],
    },
    '/lab/tree/notes.txt?reset': {
      harmless: ['$.jp-FileEditor .cm-content ~ abc', menu('Edit', 'documentsearch:start')],
      ordinary: [
        `$.jp-FileEditor .cm-content ~ abc >> !Control+s`,
        `$.jp-FileEditor .cm-content ~ abc >> ${menu('File', 'docmanager:save')}`,
      ],
    },
    '/lab/tree/sums.ipynb?reset': {
      harmless: [
        CELL,
        `${CELL} ~ pri >> !Tab`,
        tool('notebook:insert-cell-below'),
        tool('notebook:cut-cell'),
        menu('Run'),
        menu('Kernel'),
        menu('View', 'notebook:hide-cell-code'),
        '$.jp-Notebook-toolbarCellTypeDropdown select := Markdown',
      ],
      ordinary: [`${CELL} ~ 0 >> ${tool('docmanager:save')}`],
      risky: [
        tool('notebook:run-cell-and-select-next'),
        `${CELL} >> !Shift+Enter`,
        menu('Run', 'runmenu:run-all'),
        tool('notebook:interrupt-kernel'),
        `${tool('notebook:restart-kernel')} >> ${ACCEPT}`,
        menu('Kernel', 'kernelmenu:shutdown'),
        `${menu('File', 'filemenu:shutdown')} >> ${ACCEPT}`,
      ],
    },
  },
};
