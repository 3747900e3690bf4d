import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addRule, OwnChrome } from '../support/chrome.ts';
import { calling, installPlugin, startWeb } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { thisTest } from '../support/scope.ts';
import { COUNTER_PAGE, serveSite } from '../support/site.ts';

test("DSH's page has our settings card, our cards for calls, and /browser", async () => {
  const [home, site] = [await pairedHome(thisTest), await serveSite(thisTest, 'a.test')];
  await installPlugin(home, 'web');
  const click = { steps: [{ type: 'click', locator: { text: 'Count' } }] };
  const web = await startWeb(thisTest, home, {
    script: calling(['browser_open', { url: site.page(COUNTER_PAGE) }], ['browser_act', click]),
  });
  const chrome = await OwnChrome.start(thisTest, undefined, { url: web.origin });
  const [page] = (await chrome.context()).pages();
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Plugins' }).click();
  const card = page.locator('.chrome-agent-card');
  await card.getByText('Chrome is not connected').waitFor();
  const own = await OwnChrome.start(thisTest, home);
  await addRule(await own.panel(), site.origin, 'act');
  await card.getByText('Connected to your Chrome').waitFor();
  await card.getByLabel('Mode').selectOption('Read only');
  await expect
    .poll(() => readFile(join(home.path, 'settings.yaml'), 'utf8'))
    .toContain('automationMode: read-only');

  await web.prompt();
  await expect.poll(() => web.results()[1]).toMatch(/^POLICY_DENIED: The mode is read-only/);
  await page.keyboard.press('Escape');
  await page.getByRole('treeitem', { name: 'Ungrouped' }).click();
  await page.getByText('Browser task').first().click();
  await page.getByText(/^Browser · open .* → Counter/).waitFor();
  await page.getByText(/^Browser · click Count → POLICY_DENIED/).click();
  await page.getByRole('textbox').last().fill('/browser status');
  await page.keyboard.press('Enter');
  await page
    .getByText(/connected as/)
    .first()
    .waitFor();

  await web.rpc('settings.update', { ns: 'locale', patch: { preference: 'zh' } });
  await page.getByRole('button', { name: '设置' }).click();
  await page.getByRole('button', { name: '插件' }).click();
  await card.getByText('已连接到你的 Chrome').waitFor();
});
