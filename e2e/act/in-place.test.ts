import { describe, expect, test } from 'vitest';
import { actingAgent, PASS_FOCUS } from '../support/acting.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const step = (type, label, value) => ({ type, locator: { label }, value });

describe('text that is edited in place', () => {
  const OPEN = `tell('click'); setTimeout(() => { this.replaceWith(field); field.hidden = false; field.focus() }, 50)`;
  const FIELD = '<input id="field" value="Old" hidden onchange="tell(value)">';
  const fill = { type: 'fill', locator: { text: 'Old' }, value: 'New' };

  test.each([
    `<a href="#" class="editable editable-click" onclick="${OPEN}">Old</a>`,
    `<h1 class="inline-edit"><button onclick="${OPEN}">Old</button></h1>`,
    `<span title="Click to edit" onclick="${OPEN}">Old</span>`,
  ])('is clicked and filled: %s', async (html) => {
    await show(html + FIELD);
    expect(await act(fill, { type: 'press', key: 'Enter' })).toMatch(/^Ran: fill.*verified/);
    expect(told()).toEqual(['click', 'New']);
  });

  test('is filled though the focus first passes through elements that go', async () => {
    await show(`<p class="editable" onclick="tell('click'); passFocusTo(field)">Old</p>
      ${FIELD}${PASS_FOCUS}`);
    expect(await act(fill, { type: 'press', key: 'Enter' })).toMatch(/^Ran: fill.*verified/);
    expect(told()).toEqual(['click', 'New']);
  });

  test.each([
    `<button onclick="${OPEN}">Old</button>`,
    `<button class="not-editable uneditable" onclick="${OPEN}">Old</button>`,
    `<p class="editable">Kim <button onclick="${OPEN}">Old</button></p>`,
    `<button class="inline-edit-remove" onclick="${OPEN}">Old</button>`,
    `<form id="f"></form><button class="editable" form="f" onclick="${OPEN}">Old</button>`,
    `<form class="editable"><button onclick="${OPEN}">Old</button></form>`,
  ])('is not any other button: %s', async (html) => {
    await show(html + FIELD);
    expect(await act(fill)).toMatch(/^NOT_ACTIONABLE/);
    expect(told()).toEqual([]);
  });

  test.each(['fill', 'type'])('may be a field that heeds %s only after a click', async (type) => {
    await show(`<input aria-label="Title" style="cursor: pointer"
      onclick="this.isOpen = true" onchange="tell(this.isOpen ? value : 'ignored')">`);
    await act(step(type, 'Title', 'New'), { type: 'press', key: 'Enter' });
    expect(told()).toEqual(['New']);
  });

  test('is not guessed among several fields that open', async () => {
    await show(`<p class="editable" onclick="row.hidden = false; row.firstChild.focus()">Old</p>
      <p id="row" hidden oninput="tell('written')"><input value="Kim"><input value="Old">`);
    expect(await act(fill)).toMatch(/^ACTION_FAILED: It was clicked. .* opened several fields/);
    expect(told()).toEqual([]);
  });

  test("is the field itself, though its click moves the focus to a picker's", async () => {
    await show(`<input aria-label="Day" style="cursor: pointer" onclick="year.hidden = false; year.focus()" oninput="tell(value)">
      <input id="year" hidden oninput="tell('year')">`);
    await act(step('fill', 'Day', '4 March'));
    expect(told()).toEqual(['4 March']);
  });

  test('is filled without the click if it is a field under a cover', async () => {
    await show(
      `<input aria-label="Day" style="cursor: pointer" oninput="tell(value)"><div style="position: fixed; inset: 0"></div>`,
    );
    await act(step('fill', 'Day', '4 March'));
    expect(told()).toEqual(['4 March']);
  });

  test.each(['fill', 'type'])(
    'is clicked once by %s, though the click replaces it',
    async (type) => {
      await show(
        `<p onclick="tell('click'); innerHTML = innerHTML.replace('label=&quot;', '$&x')"><input aria-label="a" style="cursor: pointer">`,
      );
      expect(await act({ type, locator: { css: 'input' }, value: 'abc' })).toMatch(
        /^ACTION_FAILED: It was clicked/,
      );
      expect(told()).toEqual(['click']);
    },
  );

  test('is not taken to be the field that had the focus before', async () => {
    await show(`<input autofocus oninput="tell(value)">
      <button class="editable" onmousedown="return false">Old</button>`);
    expect(await act(fill)).toMatch(/^ACTION_FAILED: It was clicked. .* opened no field/);
    expect(told()).toEqual([]);
  });
});
