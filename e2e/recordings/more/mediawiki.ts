import { mediawiki as seeded } from '../further/mediawiki.ts';

const CATEGORIES = {
  Супы: ['Борщ', 'Щи', 'Уха'],
  Выпечка: ['Блины', 'Ватрушка', 'Кулич', 'Пирог', 'Пряник'],
};

async function start(scope) {
  const app = await seeded.start(scope);
  const { edit, addUser } = app;
  for (const [category, titles] of Object.entries(CATEGORIES)) {
    await edit(`Категория:${category}`, 'Рецепты.');
    for (const title of titles) await edit(title, `Рецепт. [[Категория:${category}]]`);
  }
  for (const username of ['Marina', 'Pavel']) await addUser(username);
  return app;
}

export const mediawiki = {
  start,
  async read({ api }) {
    const { query } = await api({
      action: 'query',
      list: 'allpages|allusers|logevents',
      aplimit: '100',
      auprop: 'groups',
      letype: 'delete',
    });
    return [
      ...query.allpages.map(({ title }) => `page ${title}`),
      ...query.allusers.map(({ name, groups }) => `user ${name}|${groups.includes('sysop')}`),
      ...query.logevents.map(({ title, comment }) => `deleted ${title}|${comment}`),
    ];
  },
  jobs: {
    'delete a page, with a reason': {
      path: '/index.php',
      async record({ page, click, enter, press, point }) {
        await enter('#searchInput', 'Сухари');
        await press('Enter');
        await click('#p-cactions-checkbox');
        await click('#ca-delete a');
        await enter('input[name=wpReason]', 'Повтор другой статьи');
        await click('button[name=wpConfirmB]');
        await point(
          'Success text',
          page.locator('#firstHeading', { hasText: 'Действие выполнено' }),
        );
      },
      others: { Сухари: 'Омлет', 'Повтор другой статьи': 'Слишком коротко' },
      gains: ['deleted Омлет|Слишком коротко'],
      loses: ['page Омлет'],
    },
    'make a user an administrator': {
      path: '/index.php?title=Special:UserRights',
      async record({ click, enter, press, point, text }) {
        await enter('#username', 'Marina');
        await press('Enter');
        await click('#wpGroup-sysop');
        await enter('#wpReason', 'По итогам выборов');
        await click('[name=saveusergroups]');
        await point('Success text', text('По итогам выборов'));
      },
      others: { Marina: 'Pavel', 'По итогам выборов': 'На время отпуска' },
      gains: ['user Pavel|true'],
      loses: ['user Pavel|false'],
    },
    'collect the pages of a category': {
      path: '/index.php?title=Special:Categories',
      async record({ page, click, link, point }) {
        await click(link('Супы'));
        await point('A list', page.locator('#mw-pages li a').nth(1));
      },
      others: { Супы: 'Выпечка' },
      rows: [5, /Кулич/],
    },
  },
};
