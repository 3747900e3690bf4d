import { expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { refIn } from '../support/agent.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const at = (css) => ({ locator: { css } });

test('a ref lasts while a field loses its placeholder, or a folder its count', async () => {
  const page =
    await show(`<input name="q" placeholder="Search" onfocus="this.placeholder = ''; count.remove()" onkeydown="tell(event.key)">
    <nav><a href="/inbox" onclick="tell('inbox'); return false">Inbox <b id="count">3</b></a></nav>`);
  const ref = refIn(page, 'textbox', 'Search');
  await act(
    { type: 'fill', ref, value: 'a' },
    { type: 'press', ref, key: 'End' },
    { type: 'click', ref: refIn(page, 'link', 'Inbox 3') },
  );
  expect(told()).toEqual(['End', 'inbox']);
});

test('the buttons of a bar keep their refs as it is drawn anew, unless their words are others', async () => {
  const bar = (filter) =>
    `<button onclick=tell(textContent)>Look</button><button aria-label='Remove' onclick=tell(textContent)>${filter}</button>`;
  const page = await show(
    `<input id="sql" oninput="bar.innerHTML = &quot;${bar('Owner')}&quot;"><p id="bar">${bar('Status')}</p>`,
  );
  const click = (name) => ({ type: 'click', ref: refIn(page, 'button', name) });
  expect(
    await act({ type: 'fill', ...at('#sql'), value: 'b' }, click('Look'), click('Remove')),
  ).toMatch(/^TARGET_STALE/);
  expect(told()).toEqual(['Look']);
});

test('a button keeps its ref as it is drawn anew without a flag that its last click has left', async () => {
  const button = `<button onclick=dataset.wave=false;tell(1)>Look</button>`;
  const page = await show(`<input oninput="bar.innerHTML = '${button}'"><p id="bar">${button}</p>`);
  const look = { type: 'click', ref: refIn(page, 'button', 'Look') };
  await act(look, { type: 'fill', ...at('input'), value: 'b' }, look);
  expect(told()).toEqual(['1', '1']);
});

test('a row keeps its ref as the pointer brings out its buttons, and not when its words change', async () => {
  const page = await show(`<style>tr:hover .date, tr:not(:hover) button { display: none }</style>
    <table width="600"><tr onclick="tell(who.innerText); who.innerText = 'Bob'"><td id="who">Ann<td><span class="date">Monday</span><button>Archive</button></table>
    <div onclick="tell('card')" onmouseenter="insertAdjacentHTML('beforeend', '<button>Pin</button>')"><b>Cy</b></div>`);
  const [row, card] = page
    .match(/(?<=\[)\d+(?=] clickable)/g)
    .map((ref) => ({ type: 'click', ref: Number(ref) }));
  expect(await act(card, row, row)).toContain('TARGET_STALE');
  expect(told()).toEqual(['card', 'Ann']);
});
