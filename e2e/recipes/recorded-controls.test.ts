// Controls on which a recording could seem to work, and yet send something else than the person did.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { personAt } from '../recordings/person.ts';
import { recipesInChrome } from '../support/recipe-panel.ts';
import { thisTest } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';

const stage = recipesInChrome();
const TELL = `<p id="said"></p><script>tell = (body) => fetch('/told', { method: 'POST', body }).then(() => (said.textContent = 'Stored'))</script>`;
const saving = (value) => `<button type="button" onclick="tell(${value})">Save</button>`;
const table = (rows) =>
  `<table><tbody>${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`;
const FRUIT = `<button type="button" id="fruit" role="combobox" aria-label="Fruit" aria-expanded="false" aria-controls="list"
    onclick="list.hidden = false; ariaExpanded = 'true'">None</button>
  <ul id="list" role="listbox" hidden style="position: absolute; background: white"
    onclick="fruit.textContent = event.target.textContent; hidden = true; fruit.ariaExpanded = 'false'">
    <li role="option">Apple<li role="option">Berry</ul>`;
const weeks = (first) =>
  Array.from({ length: 5 }, (_each, week) =>
    Array.from({ length: 7 }, (_day, at) => week * 7 + at + 1 - first).map((day) =>
      day > 0 && day < 31 ? `<a href="#" onclick="picked = ${day}">${day}</a>` : '',
    ),
  );

const CASES = {
  'quick clicks on a stepper all count, and a double-click on Save sends once': {
    html: `<script>count = 0</script><button onclick="count += 1">+</button>${saving('count')}`,
    async work({ page, button }) {
      await button('+').click({ clickCount: 3 });
      await sleep(600);
      await page.getByText('Save').dblclick();
    },
    told: ['3'],
  },
  'a key goes to the control that Tab has led to': {
    html: `<form onsubmit="tell('too soon'); return false"><input aria-label="Title" id="words">${FRUIT}</form>
      <div role="slider" tabindex="0" id="level" aria-label="Level" aria-valuenow="1" onkeydown="event.key === 'ArrowRight' && (ariaValueNow = +ariaValueNow + 1)">Level</div>
      ${saving('[words.value, fruit.textContent, level.ariaValueNow]')}`,
    async work({ enter, press, click, text, button }) {
      await enter('#words', 'Pie');
      for (const key of ['Tab', 'Enter']) await press(key);
      await click(text('Berry'));
      await click('#words');
      for (const key of ['Tab', 'Tab', 'ArrowRight']) await press(key);
      await click(button('Save'));
    },
    inputs: { title: 'Jam' },
    told: ['Jam,Berry,2'],
  },
  'a choice leaves the steps that were taken beside its dropdown': {
    html: `<div><div contenteditable id="note" aria-label="Note" style="min-height: 20px"></div>
      <button onclick="mine = true">Assign to me</button>${FRUIT}</div>${saving('[note.textContent, window.mine, fruit.textContent]')}`,
    async work({ enter, click, text, button }) {
      await enter('#note', 'Ripe');
      for (const each of [button('Assign to me'), '#fruit', text('Apple'), button('Save')]) {
        await click(each);
      }
    },
    inputs: { note: 'Raw' },
    told: ['Raw,true,Apple'],
  },
  'a list that acts on each choice keeps them all': {
    html: `<select aria-label="Add a label" onchange="tell(value); selectedIndex = 0"><option>Add<option>Bug<option>Urgent</select>`,
    async work({ choose }) {
      await choose('select', 'B');
      await sleep(1000);
      await choose('select', 'U');
    },
    told: ['Bug', 'Urgent'],
  },
  'a comma makes a tag': {
    html: `<script>tags = []</script><input aria-label="Tags" onkeydown="if (event.key === ',') { tags.push(value); value = ''; return false }">${saving('tags')}`,
    async work({ page, click, button }) {
      await click('input');
      await page.keyboard.type('red,blue,', { delay: 60 });
      await click(button('Save'));
    },
    inputs: { tags: 'green', tags_2: 'pink' },
    told: ['green,pink'],
  },
  'a day is chosen by its number, in a calendar that a class shows': {
    html: (
      run,
    ) => `<style>#days { position: absolute; display: none; background: white } #days.open { display: block }</style>
      ${saving('picked')}<input readonly aria-label="Date" onclick="days.className = 'open'"><div id="days">${table(weeks(run * 2))}</div>`,
    async work({ click, link, button }) {
      for (const each of ['input', link('17'), button('Save')]) await click(each);
    },
    told: ['17'],
  },
  'a click stays whose answer comes late': {
    html: `<script>open = 'Ann'</script><div onclick="fetch('/slow').then(() => (window.open = shown.textContent = 'Bob'))"><span>Second letter</span></div><p id="shown"></p>${saving('window.open')}`,
    async work({ page, click, text, button }) {
      await click(text('Second letter'));
      await page.getByText('Bob').waitFor();
      await click(button('Save'));
    },
    told: ['Bob'],
  },
  'every step in a row follows its input, which only the row’s name matches': {
    html: table(
      [
        ['Ann', 'Bob'],
        ['Bob', 'Cy'],
        ['Cy', 'Dee'],
      ].map(([name, boss]) => [
        name,
        boss,
        '<input>',
        saving(`['${name}', closest('tr').querySelector('input').value]`),
      ]),
    ),
    async work({ enter, click, button }) {
      await enter('input', '40');
      await click(button('Save'));
    },
    review: (own) => own.step('Save').getByLabel('Input').check(),
    inputs: { row: 'Bob', value: '7' },
    told: ['Bob,7'],
  },
  'a value goes into the row that an input names': {
    html:
      table(['Tea', 'Jam'].map((name) => [name, `<input name="${name}">`])) +
      saving(`[...document.querySelectorAll('input')].map(({ value }) => value)`),
    async work({ enter, click, button }) {
      await enter('input', '40');
      await click(button('Save'));
    },
    review: (own) => own.step('Tea').getByLabel('The row is an input').check(),
    inputs: { row: 'Jam', tea: '7' },
    told: [',7'],
  },
  'a target that names a typed value by chance can be fixed': {
    html: `<input aria-label="User" id="user"><a href="#" onclick="tell([user.value, 'as admin'])">Admin</a>`,
    async work({ enter, click, link }) {
      await enter('#user', 'admin');
      await click(link('Admin'));
    },
    review: (own) => own.step('Click').getByLabel('Always as recorded').check(),
    inputs: { user: 'kim' },
    told: ['kim,as admin'],
  },
  'a run waits for an application that is still starting': {
    html: `<input aria-label="Name" id="who">${saving('who.value')}<script>
      const start = (left) => { document.body.append(document.createElement('i')); who.value = ''; if (left) setTimeout(start, left > 30 ? 20 : 120, left - 1) };
      start(55)</script>`,
    async work({ page, enter, click, button }) {
      await page.locator('i').nth(55).waitFor({ state: 'attached' });
      await enter('#who', 'Ann');
      await click(button('Save'));
    },
    inputs: { name: 'Bob' },
    told: ['Bob'],
  },
};

test.each(Object.entries(CASES))('%s', async (name, { html, work, review, inputs, told }) => {
  const { own } = stage;
  const pageFor = (run) => TELL + (typeof html === 'string' ? html : html(run));
  const site = await serveSite(thisTest, 'a.test', {
    '/': pageFor(0),
    '/told': 'Stored',
    '/slow': (_request, response) => sleep(900).then(() => response.end()),
  });
  await own.record(site.origin, (page) => work(personAt(page, own)), { hasCheck: false });
  await review?.(own);
  site.routes['/'] = pageFor(1);
  site.requests.length = 0;
  await own.activate(name);
  expect(await own.run(inputs)).toContain('Done');
  expect(site.posts('/told')).toEqual(told);
});

test('a success text is checked whole, with any figure in the place of its own', async () => {
  const { own } = stage;
  const answer = (text) => `<h1>New invoice</h1><p>${text}</p>`;
  const site = await serveSite(thisTest, 'a.test', {
    '/': '<form method="post" action="/saved"><button>Keep</button></form>',
    '/saved': answer('Invoice 1042 saved'),
  });
  await own.record(site.origin, async (page) => {
    const { click, point } = personAt(page, own);
    await click('button');
    await point('Success text', 'p');
  });
  await own.activate('Invoice');
  site.routes['/saved'] = answer('Invoice 7 saved');
  expect(await own.run()).toContain('Done');
  site.routes['/saved'] = answer('The date is missing');
  expect(await own.run()).toContain('Failed');
});

const items = (tag, names) =>
  names.map((name) => `<${tag}><b>${name}</b> <i>of ${name}</i></${tag}>`).join('');

test.each([
  [
    'is cut into days',
    `<main>${[['Tea', 'Jam'], ['Egg']].map((day, at) => `<section><h2>${at + 1} March</h2><ul>${items('li', day)}</ul></section>`).join('')}</main>`,
  ],
  [
    'has a body for each group',
    `<table>${[['Tea', 'Jam'], ['Egg']].map((group) => `<tbody>${group.map((name) => `<tr><td><b>${name}</b><td>1`).join('')}`).join('')}</table>`,
  ],
  [
    'has rows with no box',
    `<style>main { display: grid; grid-template-columns: 1fr 1fr } p { display: contents }</style><main>${items('p', ['Tea', 'Jam', 'Egg'])}</main>`,
  ],
  [
    'stands above another',
    `<section><h2>Unpaid</h2><ul>${items('li', ['Tea', 'Jam', 'Egg'])}</ul></section><section><h2>Paid</h2><ul>${items('li', ['Ham'])}</ul></section>`,
  ],
  [
    'stands beside another',
    `<main style="display: flex">${[['Tea', 'Jam', 'Egg'], ['Ham']].map((column) => `<ul>${items('li', column)}</ul>`).join('')}</main>`,
  ],
])('a list that %s is collected whole, and no more', async (name, html) => {
  const { own } = stage;
  const site = await serveSite(thisTest, 'a.test', { '/': html });
  await own.record(site.origin, (page) => own.point('A list', page.locator('b').first()));
  await own.activate(name);
  expect(await own.run()).toMatch(/Rows: 3\.[^]*Tea[^]*Jam[^]*Egg/);
});
