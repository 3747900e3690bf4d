import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pickFiles } from '../support/recipe-panel.ts';
import { tempFolder, thisTest } from '../support/scope.ts';

/** A person takes a moment between two inputs, and the page answers meanwhile. */
const PAUSE_MS = 400;

/** Real input, at a person's pace. A target is a Playwright locator or a selector. */
export function personAt(page, own) {
  const find = (target) => (typeof target === 'string' ? page.locator(target) : target).first();
  const paced =
    (act) =>
    async (...args) => {
      await act(...args);
      await sleep(PAUSE_MS);
      await page.waitForLoadState();
    };
  const click = paced((target, options) => find(target).click(options));
  const [press, type] = ['press', 'type'].map((how) => paced((text) => page.keyboard[how](text)));
  return {
    page,
    click,
    press,
    type,
    button: (name) => page.getByRole('button', { name, exact: true }),
    link: (name) => page.getByRole('link', { name, exact: true }),
    text: (text) => page.getByText(text).filter({ visible: true }),
    /** In the place of what the field holds. */
    async enter(target, text) {
      await click(target);
      await page.keyboard.press('ControlOrMeta+a');
      await type(text);
    },
    /** A native dropdown, by the keyboard. */
    async choose(target, option) {
      await find(target).focus();
      await type(option);
    },
    async attach(target, name) {
      const path = join(await tempFolder(thisTest), name);
      await writeFile(path, `Text of ${name}`);
      await pickFiles(page, find(target), [path]);
    },
    drag: paced(async (from, to) => {
      const { x, y, width, height } = await find(to).boundingBox();
      await find(from).hover();
      await page.mouse.down();
      await page.mouse.move(x + width / 2, y + height * 0.75, { steps: 20 });
      await sleep(PAUSE_MS);
      await page.mouse.up();
    }),
    async point(what, target) {
      await find(target).waitFor();
      await own.point(what, find(target));
    },
  };
}
