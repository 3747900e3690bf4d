import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const step = (type, label, value) => ({ type, locator: { label }, value });

describe('select', () => {
  test('chooses several options of a native list', async () => {
    await show(
      `<select multiple aria-label="Days" onchange="tell([...this.selectedOptions].map((o) => o.value))"><option selected>Mon<option>Tue<option>Wed</select>`,
    );
    await act(step('select', 'Days', ['Tue', 'Wed']));
    expect(told()).toEqual(['Tue,Wed']);
  });

  const drawnDropdown = (
    onPick,
  ) => `<div id="box" role="combobox" tabindex="0" aria-label="Plan">Choose</div><script>
  const list = document.createElement('ul');
  const draw = () => list.innerHTML = ['Free', 'Team', 'Pro'].map((name) => '<li role="option">' + name).join('');
  box.onclick = () => { document.body.append(list); setTimeout(() => { draw(); setInterval(draw, 300) }, 400) };
  list.onclick = ({ target }) => { if (target === list) return; list.remove(); ${onPick} }</script>`;

  test('picks from a list that is elsewhere, late, and rebuilt every 300 ms', async () => {
    await show(drawnDropdown('box.textContent = target.textContent; tell(target.textContent)'));
    expect(await act(step('select', 'Plan', 'Team'))).toContain('(chose "Team", verified)');
    expect(told()).toEqual(['Team']);
  });

  test('fails when such a list ignores the pick, and names its options for a wrong one', async () => {
    await show(drawnDropdown(''));
    expect(await act(step('select', 'Plan', 'Team'))).toMatch(/^ACTION_FAILED: .* did not keep/);
    expect(await act(step('select', 'Plan', 'Gold'))).toMatch(
      /^NOT_FOUND: .* offers "Free", "Team", "Pro"/,
    );
  });
});

test('a list that adds a field and returns to its prompt has not refused the choice', async () => {
  const page = (effect) =>
    `<select aria-label="More" onchange="${effect}; value = ''"><option value="">Add…<option>Phone</select>`;
  await show(page(`this.after(document.createElement('input'))`));
  expect(await act(step('select', 'More', 'Phone'))).toMatch(
    /^Ran: .*added a field and reset the list\)/,
  );
  await show(page(`this.after('Not allowed')`));
  expect(await act(step('select', 'More', 'Phone'))).toMatch(/^ACTION_FAILED: .*did not keep/);
});

test('the search that a select has typed is not taken for a choice that is made already', async () => {
  await show(`<div><b id="choice">Month</b><input id="field" role="combobox" aria-label="Grain" aria-controls="grains"
      onclick="grains.hidden = false; ariaExpanded = true" oninput="copy.textContent = grains.firstChild.textContent = value"><i id="copy" aria-hidden="true"></i></div>
    <input><ul id="grains" hidden onclick="tell(choice.textContent = event.target.textContent); hidden = true; field.ariaExpanded = false"><li>Day</ul>`);
  expect(await act(step('select', 'Grain', 'Quarter'))).toMatch(/, verified\)/);
  expect(told()).toEqual(['Quarter']);
});

describe('select2, with options that it offers only for a search', () => {
  const page = (multiple) => `<link rel="stylesheet" href="/select2/dist/css/select2.css">
    <script src="/jquery/dist/jquery.js"></script><script src="/select2/dist/js/select2.js"></script>
    <input type="search" oninput="tell('wrong field')">
    <select id="list" ${multiple} style="width: 300px"><option><option>red<option>green<option>blue</select>
    <script>$(list).select2({ minimumInputLength: 2 }).on('change', () => tell($(list).val()))</script>`;

  test.each([
    ['one', '', 'green', ['green']],
    ['several', 'multiple', ['green', 'blue'], ['green', 'green,blue']],
    ['one of several', 'multiple', 'blue', ['blue']],
    ['one that is chosen already', 'multiple', ['blue', 'blue'], ['blue']],
  ])('takes %s', async (_count, multiple, value, changes) => {
    await show(page(multiple));
    const result = await act({ type: 'select', locator: { css: '.select2-selection' }, value });
    expect(result).toMatch(/^Ran: select.*verified\)/);
    expect(told()).toEqual(changes);
  });
});

test("select does not search in the page's own search box", async () => {
  await show(`<input type="search" autofocus oninput="tell(value)">
    <ul role="listbox" aria-label="Colour"><li role="option">red</ul>`);
  expect(await act(step('select', 'Colour', 'green'))).toMatch(/^NOT_FOUND/);
  expect(told()).toEqual([]);
});

describe('a list that a select has left open', () => {
  const dropdown = (
    name,
  ) => `<div><input role="combobox" aria-label="${name}" aria-controls="${name}"
      onclick="${name}.hidden = false; ariaExpanded = true" onblur="${name}.hidden = true; ariaExpanded = false">
    <div id="${name}" hidden style="position: absolute; width: 300px; height: 200px; background: white"
      onmousedown="return false" onclick="event.target.ariaChecked = true; tell(event.target.textContent)">
      <p role="option">${name} 1<p role="option">${name} 2</div></div>`;
  const page = `${dropdown('A')}${dropdown('B')}<input type="checkbox" aria-label="C" onclick="tell('C')">
    <a href="#" onclick="tell('D')">D</a>`;

  test.each([
    [step('select', 'B', 'B 2'), 'B 2'],
    [step('check', 'C'), 'C'],
    [{ type: 'click', locator: { text: 'D' } }, 'D'],
    [{ type: 'click', locator: { text: 'A 2' } }, 'A 2'],
  ])('is not in the way of %j', async (next, last) => {
    await show(page);
    await act(step('select', 'A', 'A 1'));
    expect(await act(next)).toMatch(/^Ran: /);
    expect(told()).toEqual(['A 1', last]);
  });
});
