import { startMediaWiki, USER, WIKI_PASSWORD } from '../../support/apps.ts';

const PAGES = {
  Хлеб: 'Из муки.',
  Сыр: 'Из молока.',
  Завтрак: '[[Хлеб]] и [[Сыр]].',
  Обед: '[[Хлеб]] и суп.',
  Сухари: 'Сушёный [[Хлеб]].',
  Пицца: 'Тесто и [[Сыр]].',
  Фондю: 'Горячий [[Сыр]].',
  Салат: 'Овощи и [[Сыр]].',
  Омлет: 'Яйца и [[Сыр]].',
};

async function start(scope) {
  const app = await startMediaWiki(scope);
  const cookies = new Map();
  const api = async (fields) => {
    const response = await fetch(`${app.origin}/api.php`, {
      method: 'POST',
      headers: { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') },
      body: new URLSearchParams({ format: 'json', formatversion: '2', ...fields }),
    });
    for (const line of response.headers.getSetCookie()) {
      cookies.set(...line.split(';')[0].split('='));
    }
    const answer = await response.json();
    if (answer.error) throw new Error(answer.error.info);
    return answer;
  };
  const token = async (type) =>
    (await api({ action: 'query', meta: 'tokens', type })).query.tokens[`${type}token`];
  await api({
    action: 'login',
    lgname: USER,
    lgpassword: WIKI_PASSWORD,
    lgtoken: await token('login'),
  });
  const csrf = await token('csrf');
  const edit = (title, text) => api({ action: 'edit', title, text, token: csrf });
  const addUser = async (username) =>
    api({
      action: 'createaccount',
      username,
      password: WIKI_PASSWORD,
      retype: WIKI_PASSWORD,
      createreturnurl: app.origin,
      createtoken: await token('createaccount'),
    });
  for (const [title, text] of Object.entries(PAGES)) await edit(title, text);
  for (const username of ['Spammer', 'Prankster']) await addUser(username);
  return { ...app, api, edit, addUser };
}

export const mediawiki = {
  start,
  async read({ api }) {
    const { query } = await api({
      action: 'query',
      generator: 'allpages',
      gaplimit: '50',
      prop: 'revisions',
      rvprop: 'content',
      list: 'blocks',
    });
    return [
      ...query.pages.map(({ title, revisions }) => `${title}|${revisions[0].content}`),
      ...query.blocks.map(({ user, expiry, reason }) => `block ${user}|${expiry}|${reason}`),
    ];
  },
  jobs: {
    "undo a page's last edit from its history": {
      path: '/index.php',
      async record({ click, enter, press, point }) {
        await enter('#searchInput', 'Кофе');
        await press('Enter');
        await click('#ca-history a');
        await click('.mw-history-undo a');
        await click('#wpSave');
        await point('Success text', '#firstHeading');
      },
      others: { Кофе: 'Сок' },
      gains: ['Сок|Чай. См. [[Кофе]].'],
      loses: ['Сок|Чай и сахар. См. [[Кофе]].'],
    },
    'block a user for good, with a reason': {
      path: '/index.php?title=Special:Block',
      async record({ page, click, enter, point }) {
        await page.locator('#mw-input-wpExpiry .oo-ui-dropdownWidget-handle').waitFor();
        await enter('#mw-bi-target input', 'Spammer');
        await click(page.getByRole('option', { name: 'Spammer' }));
        await click('#mw-input-wpExpiry .oo-ui-dropdownWidget-handle');
        await click(page.getByRole('option', { name: 'бессрочно' }));
        await enter('input[name=wpReason-other]', 'Реклама');
        await click('.mw-htmlform-submit button');
        await point(
          'Success text',
          page.locator('#firstHeading', { hasText: 'Блокировка произведена' }),
        );
      },
      others: { Spammer: 'Prankster', Реклама: 'Порча статей' },
      gains: ['block Prankster|infinity|Порча статей'],
    },
    'collect the pages that link to a page': {
      path: '/index.php',
      async record({ page, click, enter, press, point }) {
        await enter('#searchInput', 'Хлеб');
        await press('Enter');
        await click('#t-whatlinkshere a');
        await point('A list', page.locator('#mw-whatlinkshere-list > li').nth(1).getByRole('link'));
      },
      others: { Хлеб: 'Сыр' },
      rows: [5, /Фондю/],
    },
  },
};
