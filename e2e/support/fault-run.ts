import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect } from 'vitest';
import { AgentConnection } from '../../bridge/agent-connection.ts';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { TELL } from './acting.ts';
import { addRule, eventually, OwnChrome, relax } from './chrome.ts';
import { pairedHome } from './home.ts';
import { start } from './processes.ts';
import { thisTest } from './scope.ts';
import { serveSite } from './site.ts';
import { wireSession } from './wire.ts';

const SESSIONS = 8;
const PAGE = `${TELL}<input><button onclick="tell(document.querySelector('input').value)">Count</button>`;
const RELAY = pathToFileURL(join(PACKAGE_ROOT, 'dist', 'bridge', 'relay.js'));
/** It breaks as the extension is about to send, so that a reply is lost with it. */
const CUT_SOCKET = `{
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function () { WebSocket.prototype.send = send; this.close(); };
}`;

/** A process that only hosts the relay, and is started again when it is killed. */
function relayHost({ pairing }) {
  const script = `const { Relay } = await import('${RELAY}'); await Relay.host(JSON.parse(process.env.PAIRING)); console.log('up')`;
  const host = {
    async restart(signal = undefined) {
      const old = host.process;
      host.isUp = (async () => {
        await old?.stop(signal);
        host.process = start(process.execPath, ['--input-type=module', '-e', script], {
          env: { PAIRING: JSON.stringify(pairing) },
        });
        await eventually(() => expect(host.process.stdout).toContain('up'));
      })();
      await host.isUp;
    },
  };
  thisTest.defer(() => host.process.stop());
  return host;
}

async function post(call, token) {
  const began = Date.now();
  const steps = [
    { type: 'fill', selector: 'input', value: token },
    { type: 'click', selector: 'button' },
  ];
  const outcome = await call('page.act', { steps });
  const isUnknown = outcome.outcomeUnknown || outcome.code === 'OUTCOME_UNKNOWN';
  return { token, began, ended: Date.now(), outcome, isUnknown };
}

function judge(posts, faults, heard) {
  const counts = Map.groupBy(heard, (token) => token);
  for (const { token, began, ended, outcome, isUnknown } of posts) {
    const count = counts.get(token)?.length ?? 0;
    if (isUnknown) {
      expect(count, token).toBeLessThanOrEqual(1);
      expect(
        faults.some(({ at, over }) => began <= over && ended >= at),
        `${token} was in flight during a fault`,
      ).toBe(true);
    } else {
      expect({ token, count, code: outcome.code }, outcome.message).toEqual({
        token,
        count: 1,
        code: undefined,
      });
      expect(outcome.observation.lines.join()).toContain(`"${token}"`);
    }
  }
}

/** Sessions post through their pages while faults strike, in an order that the seed decides. */
export async function runWithFaults({ actions, faultEvery }) {
  const home = await pairedHome(thisTest);
  const site = await serveSite(thisTest, 'a.test', { '/': PAGE });
  const host = relayHost(home);
  await host.restart();
  const chrome = await OwnChrome.start(thisTest, home);
  const panel = await chrome.panel();
  await addRule(panel, site.origin, 'act');
  await relax(panel);
  await chrome.shutPanel();
  await chrome.disconnect();
  const connections = Array.from(
    { length: SESSIONS },
    () =>
      new AgentConnection({
        pairing: () =>
          sleep(20)
            .then(() => host.isUp)
            .then(() => home.pairing),
      }),
  );
  thisTest.defer(() => Promise.all(connections.map((connection) => connection.close())));
  const sessions = connections.map((connection) => wireSession(connection));
  await Promise.all(sessions.map((call) => call('tab.open', { url: site.origin })));

  const strikes = [
    () => chrome.stopWorker(),
    () => chrome.inWorker(CUT_SOCKET),
    () => connections.forEach((connection) => connection.relink()),
    () => host.restart('SIGKILL'),
  ];
  const rounds = Math.ceil(actions / faultEvery / strikes.length);
  const plan = fc
    .sample(fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }), { seed: 5, numRuns: rounds })
    .flat();
  const [posts, faults, heaps] = [[], [], []];
  let issued = 0;
  const work = async (call) => {
    while (issued < actions) posts.push(await post(call, `n${(issued += 1)}`));
  };
  const strike = async () => {
    for (const [index, kind] of plan.entries()) {
      await eventually(
        () => expect(issued).toBeGreaterThanOrEqual(Math.min(actions, (index + 0.5) * faultEvery)),
        300_000,
      );
      heaps.push((await chrome.heapSizes(site.origin))[0]);
      const at = Date.now();
      await strikes[kind]();
      expect(await sessions[0]('session.status')).toHaveProperty('mode');
      faults.push({ at, over: Date.now() });
    }
  };
  await Promise.all([strike(), ...sessions.map(work)]);
  judge(posts, faults, site.posts('/told'));
  return {
    faults: faults.length,
    unknown: posts.filter(({ isUnknown }) => isUnknown).length,
    slowestRecoveryMs: Math.max(...faults.map(({ at, over }) => over - at)),
    workerMegabytes: heaps.map((bytes) => Number((bytes / 2 ** 20).toFixed(1))),
  };
}
