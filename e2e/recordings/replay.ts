// Each job is recorded in one profile, and its file is run in another with other inputs.
import { beforeAll, describe, expect, test } from 'vitest';
import { personAt } from './person.ts';
import { signInAt } from '../support/apps.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { sharedScope } from '../support/scope.ts';

const FILE = { name: 'second.txt', mimeType: 'text/plain', buffer: Buffer.from('Second') };

/** Makes an input of each value that is to differ, and returns the other values by the inputs' names. */
async function chooseInputs(own, { others = {}, secret }) {
  const valuesNow = () =>
    own.view
      .getByRole('form', { name: 'Rehearsal' })
      .locator('.field')
      .evaluateAll((fields) =>
        fields.map((field) => {
          const { value, type } = field.querySelector('input, textarea');
          return { name: field.firstChild.textContent, value, type };
        }),
      );
  for (const value of Object.keys(others)) {
    if ((await valuesNow()).some((field) => field.value === value)) continue;
    const tick = { name: /^(Input|The row is an input)$/, checked: false };
    await own.step(value).getByRole('checkbox', tick).first().click({ timeout: 2000 });
    await expect.poll(valuesNow).toContainEqual(expect.objectContaining({ value }));
  }
  return Object.fromEntries(
    (await valuesNow()).map(({ name, value, type }) => [
      name,
      { password: secret, file: FILE }[type] ?? others[value] ?? value,
    ]),
  );
}

export function testJobs(apps) {
  const [first, second] = [recipesInChrome(), recipesInChrome()];
  describe.each(Object.entries(apps))('%s', (_name, { start, read, jobs }) => {
    const scope = sharedScope();
    let app;
    beforeAll(async () => {
      app = await start(scope);
      for (const { own } of app.signIn ? [first, second] : []) await signInAt(own.context, app);
    });

    test.each(Object.entries(jobs))('%s', async (name, job) => {
      const { path, record, gains = [], loses = [], says = /Done/, rows } = job;
      const work = (page) => record(personAt(page, first.own));
      await first.own.record(app.origin + path, work, { hasCheck: false });
      const before = await read(app);
      const inputs = await chooseInputs(first.own, job);
      await first.own.activate(name, inputs);
      const { own } = second;
      await own.importFile(await first.own.exported(name));
      await own.activate(name, inputs);
      expect(await read(app)).toEqual(before);

      const said = await own.run(inputs);
      const after = await read(app);
      expect({
        said,
        gains: after.filter((line) => !before.includes(line)),
        loses: before.filter((line) => !after.includes(line)),
      }).toEqual({
        said: expect.stringMatching(says),
        gains,
        loses,
      });
      if (!rows) return;
      const csv = await own.saved(own.lastRun().getByRole('button', { name: /CSV/ }));
      expect(csv.trim().split('\r\n')).toHaveLength(rows[0] + 1);
      expect(csv).toMatch(rows[1]);
    });
  });
}
