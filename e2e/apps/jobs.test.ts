import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refIn } from '../support/agent.ts';
import { signIn, startDjango, startGitea } from '../support/apps.ts';
import { addRule, answerCard, answerCards, showView } from '../support/chrome.ts';
import { createLabelledIssue } from '../support/jobs.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { cli } from '../support/processes.ts';
import { thisTest } from '../support/scope.ts';

async function signedIn(startApp) {
  const app = await startApp(thisTest);
  const own = await chromeWithAgent(thisTest, [app]);
  await own.agent.open(app.signInUrl);
  await signIn(own.chrome, app);
  /** Returns the work's result, once it is known to have brought that many cards. */
  const allowing = async (count, work, button = 'Allow') => {
    const { cards, result } = await answerCards(own.panel, [button], work);
    expect(cards, cards.join('\n')).toHaveLength(count);
    return result;
  };
  return { ...own, app, allowing };
}

test('Gitea gets an issue with a label, and a label that is set stays so', async () => {
  const { agent, app, allowing } = await signedIn(startGitea);
  const { issue } = await allowing(1, createLabelledIssue(agent, app, '卡被拒绝'), 'Always');
  expect(issue).toEqual({ title: '卡被拒绝', body: 'At the last step.', labels: ['bug'] });

  const locator = { role: 'combobox', name: 'Labels' };
  await allowing(
    1,
    agent.act(
      { type: 'select', locator, value: ['bug', 'invalid'] },
      { type: 'click', locator: { role: 'heading', name: '卡被拒绝' } },
    ),
  );
  const labels = await app.api('/repos/demo/shop/issues/31/labels');
  expect(labels.map(({ name }) => name)).toEqual(['bug', 'invalid']);
  expect((await allowing(0, createLabelledIssue(agent, app, 'Second'))).issue.labels).toEqual([
    'bug',
  ]);
});

test("Django's admin changes one user, and deletes another, each after a yes", async () => {
  const { agent, app, allowing } = await signedIn(startDjango);
  const form = await agent.open(`${app.origin}/admin/auth/user/3/change/`);
  await allowing(
    1,
    agent.act(
      { type: 'fill', ref: refIn(form, 'textbox', 'First name:'), value: 'Zoë' },
      { type: 'check', ref: refIn(form, 'checkbox', 'Staff status') },
      { type: 'click', locator: { role: 'button', name: 'Save', exact: true } },
    ),
  );
  const saved = await app.shell('u = User.objects.get(pk=3); print(u.first_name, u.is_staff)');
  expect(saved).toMatch(/Zoë True$/);

  const deletion = agent.act(
    { type: 'check', locator: { role: 'checkbox', within: { role: 'row', name: 'user007' } } },
    { type: 'select', locator: { label: 'Action:' }, value: 'Delete selected users' },
    { type: 'click', locator: { role: 'button', name: 'Go' } },
    { type: 'click', locator: { role: 'button', name: 'Yes' } },
  );
  // One for choosing the deletion, and one for confirming it.
  expect(await allowing(2, deletion)).toContain('Successfully deleted 1 user');
  const left = "print(User.objects.count(), User.objects.filter(username='user007').exists())";
  expect(await app.shell(left)).toMatch(/150 False$/);
});

test("a script pages through Gitea's issues with the page's own sign-in", async () => {
  const { agent, app, panel } = await signedIn(startGitea);
  await addRule(panel, app.origin, 'script');
  await agent.open(`${app.origin}/demo/shop`);
  const expression = `const titles = [];
    for (let page = 1; ; page += 1) {
      const issues = await (await fetch('/issues/search?limit=8&page=' + page)).json();
      if (issues.length === 0) return titles;
      titles.push(...issues.map(({ title }) => title));
    }`;
  const pending = agent.call('script.evaluate', { expression });
  await answerCard(panel, 'Allow');
  const issues = await app.api('/repos/demo/shop/issues?limit=50');
  expect((await pending).match(/Checkout fails on step \d+/g).sort()).toEqual(
    issues.map(({ title }) => title).sort(),
  );
});

test(
  'one issue filed in Gitea becomes a recipe, which files ten more with no model',
  { timeout: 300_000 },
  async () => {
    const { agent, app, panel, home, allowing } = await signedIn(startGitea);
    await allowing(1, createLabelledIssue(agent, app, 'By the agent'));
    const develop = (action, args) => agent.call('automation.develop', { action, ...args });
    const parameters = [
      { seq: 4, name: 'title' },
      { seq: 6, name: 'label' },
    ];

    const draft = await develop('draft_from_journal', {
      name: 'File',
      fromSeq: 2,
      parameters,
      postconditions: [{ text: '{{title}}' }, { text: 'opened' }],
    });
    expect(draft).toMatch(/^file, revision 1/);
    const inputSets = [
      { title: 'Test one', label: 'bug' },
      { title: 'Test two', label: 'question' },
    ];
    expect(await allowing(2, develop('test', { id: 'file', inputSets }))).toContain(
      'It has passed',
    );
    await showView(panel, 'Recipes');
    await panel.locator('.recipe summary').click();
    await panel.getByRole('button', { name: 'Activate' }).click();
    await panel.getByText('Run unattended').click();
    await panel.getByText('active, unattended').waitFor();

    const rows = Array.from({ length: 10 }, (_, row) => [
      `Row ${row}, 第${row}行`,
      row % 2 ? 'bug' : 'invalid',
    ]);
    const table = join(home.path, 'issues.csv');
    await writeFile(table, ['Title;Label', ...rows.map((row) => row.join(';'))].join('\r\n'));
    expect(await cli(['run', 'file', '--inputs', table], home.env).finished).toMatchObject({
      code: 0,
    });
    const issues = (await app.api('/repos/demo/shop/issues?limit=50')).filter(
      ({ number }) => number > 33,
    );
    expect(
      issues
        .sort((a, b) => a.number - b.number)
        .map(({ title, labels }) => [title, labels[0].name]),
    ).toEqual(rows);
  },
);
