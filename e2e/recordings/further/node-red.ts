import { startNodeRed } from '../../support/apps.ts';

const NODES = [
  { id: 'f1', type: 'tab', label: 'Orders' },
  {
    id: 'n1',
    z: 'f1',
    type: 'inject',
    name: 'Poll',
    props: [{ p: 'payload' }, { p: 'topic', vt: 'str' }],
    repeat: '20',
    crontab: '',
    once: false,
    onceDelay: 0.1,
    topic: '',
    payload: '',
    payloadType: 'date',
    x: 120,
    y: 80,
    wires: [['n2']],
  },
  {
    id: 'n2',
    z: 'f1',
    type: 'delay',
    name: 'Wait',
    pauseType: 'delay',
    timeout: '5',
    timeoutUnits: 'seconds',
    rate: '1',
    nbRateUnits: '1',
    rateUnits: 'second',
    randomFirst: '1',
    randomLast: '5',
    randomUnits: 'seconds',
    drop: false,
    allowrate: false,
    outputs: 1,
    x: 300,
    y: 80,
    wires: [[]],
  },
];

async function start(scope) {
  const app = await startNodeRed(scope);
  const response = await fetch(`${app.origin}/flows`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(NODES),
  });
  if (!response.ok) throw new Error(await response.text());
  return app;
}

export const nodeRed = {
  start,
  read: async ({ origin }) =>
    (await (await fetch(`${origin}/flows`)).json()).map(
      ({ type, name, label, repeat = '', topic = '' }) =>
        [`${type} ${name ?? label}`, repeat, topic].join('|'),
    ),
  jobs: {
    'set how often a node fires': {
      path: '/',
      async record({ page, click, enter, point, text }) {
        await page.locator('#n1').waitFor();
        await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
        await click('#n1 rect.red-ui-flow-node', { clickCount: 2, force: true });
        await page.locator('#inject-time-type-select').waitFor();
        await page.waitForTimeout(600);
        await enter('#inject-time-interval-count', '45');
        await click('#node-dialog-ok');
        await click('#red-ui-header-button-deploy');
        await point('Success text', text('Successfully deployed'));
      },
      others: { 45: '50' },
      gains: ['inject Poll|50|'],
      loses: ['inject Poll|45|'],
    },
  },
};
