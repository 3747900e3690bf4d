import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { refIn } from '../../plugin/cli/demo/scripted-model.ts';
import { showView } from '../support/chrome.ts';
import { textUnder } from '../support/home.ts';
import { personsChrome } from '../support/person.ts';

const stage = personsChrome();
const { newAgent, newSite } = stage;

/** All that the plugin has written, less the extension's own files. */
function stored() {
  const state = stateDirectory(stage.home.path);
  return ['evidence', 'output', 'recipes']
    .map((name) => join(state, name))
    .filter(existsSync)
    .map(textUnder)
    .join('\n');
}

test('no output and no file has a secret of a field or an address', async () => {
  const agent = await newAgent();
  const { origin } = stage.a;
  const addresses = [
    ...['key', 'sig', 'jwt', 'sid'].map((name) => `/in?${name}=canary1${name}`),
    `/in?next=${encodeURIComponent('/home?token=canary2')}`,
    '/reset/canary3Xk29fj',
  ];
  const outputs = [
    await agent.open(
      stage.a
        .page(`<label>API key <input value="canary4"></label><label>Client secret * <input value="canary5"></label>
        <label>Access token <textarea>canary6</textarea></label><label>Token name <input value="deploy"></label>
        ${addresses.map((each) => `<p><a href="${each}">${origin}${each}</a>`).join('')}
        <a href="/orders/9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d?key=SHOP-12">Order</a>
        <form action="/in"><input type="password" name="p" aria-label="Word"><button>Sign in</button></form>`),
    ),
    await agent.observe({ sections: ['links', 'content', 'controls'] }),
    await agent.call('observe.query', { selector: 'body', mode: 'outerHTML' }),
    await agent.call('script.run_builtin', { scriptId: 'links', saveAs: 'csv' }),
    await agent.act(
      { type: 'fill', selector: '[name=p]', value: 'canary7' },
      { type: 'press', key: 'Enter' },
    ),
    await agent.call('target.list'),
    await agent.call('inspect.requests', {}),
    await agent.call('target.back'),
  ];
  expect(outputs[0]).toContain('deploy');
  expect(outputs[1]).toContain('/orders/9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d?key=SHOP-12');
  expect(outputs[4]).toContain('/in?p=***');

  const ref = refIn(await agent.observe({ full: true }), 'link', `${origin}/reset/***`);
  outputs.push(await agent.act({ type: 'click', ref }));
  expect(stage.a.requests.at(-1).url).toBe('/reset/canary3Xk29fj');
  expect(await agent.open(`${origin}/reset/***`)).toMatch(/^INVALID_ARGS: .*by its ref/);
  outputs.push(
    await agent.open(`${origin}/reset/canary3Xk29fj`),
    await agent.call('automation.develop', { action: 'draft_from_journal', name: 'All of it' }),
  );
  expect(outputs.at(-1)).toContain('all-of-it, revision 1');
  await agent.client.close();
  expect(outputs.join('\n')).not.toContain('canary');
  expect(stored()).toContain('deploy');
  expect(stored()).not.toContain('canary');
});

test('what a sensitive site shows reaches no file, and what it showed before is deleted', async () => {
  const [agent, bank] = [
    await newAgent(),
    await newSite({ '/': '<p>Balance 7431</p><button>Payee 7431</button>' }, 'act'),
  ];
  const record = async () => {
    const [observationId] = /tab\d+-dom[\d.]+\d/.exec(await agent.open(bank.origin));
    const fields = [{ name: 'balance', sourceRef: { observationId, query: 'Balance 7431' } }];
    return agent.call('evidence.record_facts', { records: [{ recordId: 'mine', fields }] });
  };
  await record();
  expect(stored()).toContain('7431');
  await showView(stage.panel, 'Sites');
  await stage.press(`More settings for ${bank.origin}`);
  await stage.panel.getByText('Sensitive', { exact: true }).click();
  await expect.poll(stored).not.toContain('7431');

  expect(await record()).toContain('kept in memory only');
  await agent.click('Payee 7431');
  expect(await agent.call('observe.screenshot')).toMatch(/^Screenshot/);
  expect(
    await agent.call('script.run_builtin', { scriptId: 'article-clean', saveAs: 'json' }),
  ).toContain('saves no file');
  expect(await agent.call('evidence.recall', { saveAs: 'csv' })).toMatch(
    /^POLICY_DENIED: .*sensitive/,
  );
  expect(await agent.call('evidence.recall', { query: 'Balance' })).toMatch(
    /mine · balance: "Balance 7431"[^]*In tab1/,
  );
  await agent.client.close();
  expect(stored()).not.toMatch(/7431|image\/(png|jpeg)/);
  expect(
    await stage.chrome.inWorker('chrome.storage.local.get(null).then(JSON.stringify)'),
  ).not.toContain('Payee');
  expect(await stage.panel.locator('main').textContent()).not.toContain('Payee');
});
