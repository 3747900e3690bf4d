// A whole job by keyboard alone, in a Chinese panel. The pages and the model speak Chinese too.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { violationsIn } from '../support/axe.ts';
import { chatInChrome } from '../support/chat.ts';
import { cardsIn } from '../support/chrome.ts';
import { call } from '../support/dsh.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

// A browser's own language cannot be chosen on every system, so this copy gets Chinese as its only one.
const stage = chatInChrome({
  prepare({ extension }) {
    const locale = (name) => join(extension, '_locales', name, 'messages.json');
    return copyFile(locale('zh_CN'), locale('en'));
  },
});

const NAMES_AND_ADDRESSES =
  /(https?:\/\/)?[\w*.]+\.(test|com)\S*|.*查价\.json|chrome-\w+|Browser task|DSH( [0-9a-f]{4})?|Chrome( Agent)?|POST \S+|HTTP|CSV|WSL|shell|profile|dsh-chrome setup --code/g;

async function look(panel) {
  const words = await panel.locator('main').evaluate((main) => {
    const names = [...main.querySelectorAll('*')].flatMap((each) => [
      each.ariaLabel,
      each.title,
      each.placeholder,
    ]);
    return [main.innerText, ...names].join('\n');
  });
  expect(words.replace(NAMES_AND_ADDRESSES, '').match(/.*[a-z]{3}.*/gi)).toBe(null);
  expect(await violationsIn(panel)).toEqual([]);
}

/** Presses Tab until the focus is on it, and then Enter. */
async function reach(panel, control, key = 'Tab') {
  await expect.poll(() => control.isEnabled()).toBe(true);
  for (let presses = 0; !(await control.evaluate((each) => each.matches(':focus'))); presses += 1) {
    expect(presses).toBeLessThan(15);
    await panel.keyboard.press(key);
  }
  await panel.keyboard.press('Enter');
}

test('a job is asked for, allowed and checked by keyboard, with no English in sight', async () => {
  const { panel, model, button } = stage;
  const { keyboard } = panel;
  const answer = async (name) => {
    await cardsIn(panel).waitFor();
    await look(panel);
    await reach(panel, button('上方有卡片等待你处理'), 'Shift+Tab');
    await reach(panel, cardsIn(panel).getByRole('button', { name, exact: true }).first());
    await cardsIn(panel).waitFor({ state: 'detached' });
    return model.next();
  };
  const shop = await serveSite(thisTest, 'b.test', {
    '/': '<title>商店</title><p>水壶售价 199 元，<a href="/x">包邮</a>到家。',
  });
  await panel.locator('.suggestions').waitFor();
  await stage.visit(
    '<title>订单</title><form method="post"><input name="姓名" aria-label="姓名"><button>提交订单</button></form>',
  );
  await look(panel);
  await keyboard.type('帮我下单');
  await keyboard.press('Enter');

  (await model.next()).call('ask_user_question', {
    questions: [{ id: 'a', question: '收货人是谁？' }],
  });
  await panel.getByText('收货人是谁？').waitFor();
  await look(panel);
  await reach(panel, panel.getByLabel('你的回答'), 'Shift+Tab');
  await keyboard.type('小王');
  await keyboard.press('Enter');
  (await model.next()).call('browser_act', {
    steps: [{ type: 'fill', selector: 'input', value: '小王' }],
  });
  let turn = await answer('在此标签页中允许');
  turn.call('browser_act', { steps: [{ type: 'click', selector: 'button' }] });
  turn = await answer('允许');
  turn.call('browser_open', { url: shop.origin });
  turn = await answer('本次会话');
  turn = await model.call(turn, 'browser_observe', { sections: ['content'] });
  turn = await model.call(turn, 'browser_act', {
    steps: [{ type: 'click', selector: 'table', timeoutMs: 1 }],
  });
  for (const { name, args } of [
    call('automation.develop', {
      action: 'save',
      name: '查价',
      url: shop.origin,
      steps: [{ type: 'wait', text: '水壶' }],
      postconditions: [{ text: '包邮' }],
    }),
    call('automation.develop', { action: 'test', id: '查价' }),
  ]) {
    turn = await model.call(turn, name, args);
  }
  await stage.finish(
    turn,
    `已下单。[“售价 199 元，包邮到家”](${shop.origin})，但[“售价 19 元”](${shop.origin})有误。\n\n|商品|价格|\n|-|-:|\n|水壶|199|`,
  );
  await panel.locator('.citation.found').waitFor();
  await panel.locator('.citation.missing').waitFor();
  await look(panel);

  await reach(panel, panel.locator('.receipt-link'), 'Shift+Tab');
  await reach(panel, panel.locator('.receipt summary'));
  await panel.locator('.log').waitFor();
  await look(panel);
  await reach(panel, panel.getByRole('tab', { selected: true }), 'Shift+Tab');
  await keyboard.press('ArrowRight');
  await reach(panel, panel.locator('.recipe summary'));
  await look(panel);
  await reach(panel, panel.getByRole('tab', { selected: true }), 'Shift+Tab');
  for (const view of ['网站', '设置']) {
    await keyboard.press('ArrowRight');
    await panel.getByRole('tabpanel', { name: view }).waitFor();
    await look(panel);
  }
});
