import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { gitea } from '../recordings/gitea.ts';
import { personAt } from '../recordings/person.ts';
import { signInAt } from '../support/apps.ts';
import { cardsIn } from '../support/chrome.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { thisTest } from '../support/scope.ts';

const stage = recipesInChrome();
const WHOLE_TABLE_MS = 400_000;

test(
  'an issue that is filed once in Gitea is filed for 50 rows of a workbook, through a stopped worker and a restart',
  { timeout: 600_000 },
  async () => {
    const [{ own }, app] = [stage, await gitea.start(thisTest)];
    const { path, record } = gitea.jobs['file an issue with a label'];
    await signInAt(own.context, app);
    await own.record(app.origin + path, (page) => record(personAt(page, own)));
    await own.step('Choose').getByLabel('Input', { exact: true }).check();
    await own.activate('File');
    const before = await gitea.read(app);
    const filed = async () => (await gitea.read(app)).filter((line) => !before.includes(line));

    const rows = Array.from({ length: 50 }, (_each, at) => [
      `Row ${at}, 第${at}行`,
      `“Text” ${at}\nand more`,
      at % 2 ? 'bug' : 'help wanted',
    ]);
    const sheet = { name: 'Issues', rows: [['Title', 'Leave a comment', 'Labels'], ...rows] };
    await own.chooseTable('issues.xlsx', await writeXlsx({ sheets: [sheet] }));
    await own.press('Run rows (50)');

    const stops = [
      [10, () => own.chrome.stopWorker()],
      [25, () => own.restart({ isKilled: true }).then(() => signInAt(own.context, app))],
    ];
    for (const [count, stop] of stops) {
      await expect
        .poll(async () => (await filed()).length, { timeout: WHOLE_TABLE_MS, interval: 300 })
        .toBeGreaterThanOrEqual(count);
      await stop();
      await own.open('File');
      await own.button(/^Go on with the rest/).waitFor();
      // The person looks at the site, as the panel asks them to.
      const doubt = own.view.getByRole('group', { name: /was begun/ });
      if (await doubt.isVisible()) {
        const [title] = /Row \d+,/.exec(await doubt.innerText());
        await own.press(
          (await filed()).some((line) => line.includes(title)) ? 'It was done' : 'It was not done',
        );
        await doubt.waitFor({ state: 'detached' });
      }
      await own.press(/^Go on with the rest/);
    }
    await own.view.getByText('Done · 50 of 50 rows').waitFor({ timeout: WHOLE_TABLE_MS });
    expect((await filed()).map((line) => line.replaceAll('\r', '')).reverse()).toEqual(
      rows.map(([title, text, label]) => `issue ${title}|${text}|open|${label}`),
    );
    expect(await cardsIn(own.panel).count()).toBe(0);
  },
);
