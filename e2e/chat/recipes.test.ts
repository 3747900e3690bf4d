import { expect, test } from 'vitest';
import { chatInChrome } from '../support/chat.ts';
import { addRule, answerCard } from '../support/chrome.ts';
import { RecipePanel } from '../support/recipe-panel.ts';
import { thisTest } from '../support/scope.ts';
import { serveShop } from '../support/shop.ts';

const stage = chatInChrome();

test("a chat's job is saved as a recipe, and another chat mends it when the site has changed", async () => {
  const { model, panel, ask, finish } = stage;
  const [own, shop] = [new RecipePanel().use(stage), await serveShop(thisTest)];
  await addRule(panel, shop.origin, 'act');
  await stage.newChat();
  const opened = await model.call(await ask('Add a note'), 'browser_open', {
    url: `${shop.origin}/note`,
  });
  const steps = shop.noteRecipe('').steps.slice(0, 2);
  const [saved] = await Promise.all([
    model.call(opened, 'browser_act', { steps: [{ ...steps[0], value: 'By chat' }, steps[1]] }),
    answerCard(panel, 'Allow'),
  ]);
  await finish(saved);
  await stage.button('Save as a recipe').dblclick();
  await expect
    .poll(own.steps)
    .toEqual([`Open ${shop.origin}/note`, 'Enter {title} in “Title”', 'Click “Save”']);
  await own.activate('Note');
  expect(await own.stored('draft:')).toEqual([]);
  expect(await own.run({ title: 'By recipe' })).toContain('Done');

  shop.saveLabel = 'Keep';
  expect(await own.run({ title: 'Too late' })).toContain('It stopped at step 2');
  await own.press('Ask the agent to fix it');
  await expect.poll(() => stage.field().inputValue()).toContain('“note” has failed at step 2');
  await stage.field().press('Enter');
  const asked = await model.next();
  expect(asked.news).toMatch(/<untrusted[^]*LOCATOR_NOT_FOUND[^]*button Keep[^]*<\/untrusted/);
  const develop = (turn, args) =>
    model.call(turn, 'browser_call', { action: 'automation.develop', args });
  const mended = [
    steps[0],
    { type: 'click', locator: { role: 'button', name: 'Keep' } },
    { type: 'assert', text: 'was saved' },
  ];
  const forked = await develop(asked, { action: 'fork', id: 'note', steps: mended });
  const rehearsed = await develop(forked, {
    action: 'rehearse',
    id: 'note-2',
    inputs: { title: 'x' },
  });
  expect(rehearsed.news).toContain('sent nothing');
  await finish(rehearsed);

  await own.showList();
  await own.view.locator('.recipe', { hasText: 'tested' }).locator('summary').click();
  await own.press('Activate');
  await own.view.getByText('archived').waitFor();
  await own.open('Note');
  expect(await own.run({ title: 'Mended' })).toContain('Done');
  expect(shop.notes).toEqual(['By chat', 'By recipe', 'Mended']);
});
