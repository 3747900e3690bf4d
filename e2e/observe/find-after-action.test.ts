import { expect, test } from 'vitest';
import { actingAgent, TELL } from '../support/acting.ts';
import { refIn } from '../support/agent.ts';

const stage = actingAgent();
const SHOP = `${TELL}<h1>Shop</h1><p>Welcome<p id="state">Nothing yet</p>
  <button onclick="state.textContent = 'Order 77 is placed'">Order</button>
  <p style="margin-top: 3000px"><button onclick="tell('help')">Get help</button>`;
const order = { type: 'click', locator: { role: 'button', name: 'Order' } };
const open = (more) => stage.agent.open(stage.site.page(SHOP), more);
const act = (steps, find) => stage.agent.tool('browser_act', { steps, find });

test('open with find gives only those lines, with refs that work', async () => {
  const result = await open({ find: 'help' });
  expect(result).toContain('1 matching line');
  expect(result).not.toContain('Welcome');
  const next = await stage.act({ type: 'click', ref: refIn(result, 'button', 'Get help') });
  expect(stage.told()).toEqual(['help']);
  expect(next).toContain('mode: full');
});

test('a batch with find gives what ran and those lines, and the next view has all that changed', async () => {
  await open();
  const result = await act([order], 'placed');
  expect(result).toMatch(/^Ran: click button "Order"[^]*Order 77 is placed/);
  expect(result).not.toContain('Welcome');
  expect(await stage.agent.observe()).toContain('Order 77 is placed');
});

test('with no match, the result says so and has the screen', async () => {
  expect(await open({ find: 'refund' })).toMatch(/find matched nothing[^]*Welcome/);
  expect(await act([order], 'refund')).toMatch(/find matched nothing[^]*Order 77 is placed/);
});

test('a batch that fails has the screen', async () => {
  await open({ find: 'help' });
  const result = await act([{ ...order, locator: { text: 'Pay' }, timeoutMs: 50 }], 'help');
  expect(result).toMatch(/^LOCATOR_NOT_FOUND[^]*Welcome/);
});
