import { beforeAll, expect, test } from 'vitest';
import { refIn } from '../support/agent.ts';
import { PASSWORD, USER } from '../support/apps.ts';
import { answerCards } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { sharedScope } from '../support/scope.ts';

const shared = sharedScope();
let mail;
let agent;
let panel;

beforeAll(async () => {
  mail = await startRoundcube(shared);
  const own = await chromeWithAgent(shared, [mail]);
  ({ agent, panel } = own);
  await agent.open(mail.origin);
  await act(
    { type: 'fill', locator: { label: 'Username' }, value: USER },
    { type: 'fill', locator: { label: 'Password' }, value: PASSWORD },
    { type: 'click', locator: { role: 'button', name: 'Login' } },
  );
});

const inbox = () =>
  agent.open(`${mail.origin}/?_task=mail&_mbox=INBOX`, { viewport: { width: 1280, height: 800 } });
const act = async (...steps) => (await answerCards(panel, ['Allow'], agent.act(...steps))).result;
const link = (name) => ({ locator: { role: 'link', name } });

test('the list tells which mail is unread or has an attachment, and a click shows the mail', async () => {
  const list = await inbox();
  expect(list.match(/^.*\bunread\b.*link "(Weekly|Year|Offsite).*$/gm)).toHaveLength(3);
  expect(list).toMatch(/New office layout.*attachment/i);
  expect(await act({ type: 'click', ...link('New office layout') })).toContain('desks.txt');
});

test('a search keeps its ref, and its mails are dragged to a folder', async () => {
  const list = await inbox();
  const ref = refIn(list, 'textbox', 'Search...');
  await act({ type: 'fill', ref, value: 'Weekly' }, { type: 'press', ref, key: 'Enter' });
  await act(
    { type: 'click', ...link('Weekly news 3') },
    { type: 'click', ...link('Weekly news 1'), modifiers: ['Shift'] },
    { type: 'drag', ...link('Weekly news 2'), to: { ref: refIn(list, 'link', 'Archive') } },
  );
  expect(mail.subjectsIn('Archive').sort()).toEqual([1, 2, 3].map((at) => `Weekly news ${at}`));
});

test('a reply with a suggested recipient is sent once, after a yes, and the page says so', async () => {
  await inbox();
  await act(
    { type: 'click', ...link('Offsite in February') },
    { type: 'click', locator: { role: 'button', name: 'Reply', exact: true } },
  );
  const suggestions = await act({
    type: 'type',
    locator: { css: '#compose_to .recipient-input input' },
    value: 'Tom',
  });
  expect(suggestions).toContain('Tomas Berg');
  const { cards, result } = await answerCards(
    panel,
    ['Allow'],
    agent.act(
      { type: 'click', locator: { text: 'Tomas Berg' } },
      { type: 'click', locator: { role: 'button', name: 'Send', exact: true } },
    ),
  );
  expect(cards.length).toBeGreaterThan(0);
  expect(result).toContain('sent successfully');
  expect(result).not.toMatch(/Connection Error|outcome unknown|opened tab/);
  expect(mail.sent.map(({ to }) => to.sort())).toEqual([
    ['mira@example.test', 'tomas@example.test'],
  ]);
});
