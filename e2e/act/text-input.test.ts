import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { MONACO_PAGE, widget } from '../support/packages.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const REPORT = { type: 'click', locator: { text: 'Report' } };
const reporting = (expression) =>
  `<button onclick="tell(JSON.stringify(${expression}))">Report</button>`;
const lastReport = () => JSON.parse(told().at(-1));
const step = (type, label, value) => ({ type, locator: { label }, value });

describe('fill', () => {
  test.each([
    ['date', '2026-03-14'],
    ['time', '09:30'],
    ['datetime-local', '2026-03-14T09:30'],
    ['color', '#33aaff'],
    ['range', '70'],
    ['number', '-1.5'],
    ['email', 'kim@example.com'],
  ])('sets an input of type %s', async (type, value) => {
    await show(`<input type="${type}" aria-label="Field" oninput="tell(this.value)">`);
    expect(await act(step('fill', 'Field', value))).toContain('(verified)');
    expect(told()).toEqual([value]);
  });

  test('keeps a date that a badly written one would wipe', async () => {
    await show(
      `<input id="day" type="date" aria-label="Day" value="2026-01-01">${reporting('day.value')}`,
    );
    expect(await act(step('fill', 'Day', '14/03/2026'))).toMatch(/^INVALID_ARGS[^]*2026-03-14/);
    await act(REPORT);
    expect(lastReport()).toBe('2026-01-01');
  });

  test.each([
    ['fill', `<input aria-label="Field" oninput="setTimeout(() => this.value = 'Old', 50)">`],
    ['type', `<input aria-label="Field" onkeydown="return false">`],
    [
      'select',
      `<select aria-label="Field" onchange="setTimeout(() => this.value = 'Old', 50)"><option>Old<option>New</select>`,
    ],
  ])('%s fails when the page takes the value back, before anything is sent', async (type, html) => {
    await show(html + reporting('1'));
    expect(await act(step(type, 'Field', 'New'), REPORT)).toMatch(
      /^ACTION_FAILED: .* did not keep/,
    );
    expect(told()).toEqual([]);
  });

  test('reports what a mask has made of the value', async () => {
    await show(
      `<input aria-label="Phone" oninput="this.value = this.value.replace(/(...)(...)(....)/, '($1) $2-$3')">`,
    );
    expect(await act(step('fill', 'Phone', '5551234567'))).toContain(
      'reformatted it to "(555) 123-4567", verified',
    );
  });

  test('commits in a field that opens on focus and an animation frame', async () => {
    await show(
      `<input aria-label="Cell" readonly onfocus="requestAnimationFrame(() => this.readOnly = false)" oninput="tell(this.value)">`,
    );
    await act(step('fill', 'Cell', '42'));
    expect(told()).toEqual(['42']);
  });
});

describe('type and clear', () => {
  test('send a key for each character, after what is there, and never Enter', async () => {
    await show(
      `<textarea id="note" aria-label="Note" onkeydown="keys.push(event.key)">Hi </textarea><script>keys = []</script>${reporting('[note.value, keys]')}`,
    );
    expect(await act(step('type', 'Note', 'A!\n上🙂'), REPORT)).toContain('(verified)');
    expect(lastReport()).toEqual(['Hi A!\n上🙂', ['A', '!', '上']]);
  });

  test('follow the focus through the boxes of a code', async () => {
    const box = '<input maxlength="1" oninput="this.nextSibling?.focus()">';
    await show(
      `<p>${box.repeat(4)}</p>${reporting(`[...document.querySelectorAll('input')].map((box) => box.value)`)}`,
    );
    await act({ type: 'type', selector: 'input:first-child', value: '4711' }, REPORT);
    expect(lastReport()).toEqual(['4', '7', '1', '1']);
  });

  test('stop when the focus is taken away, and say how far they got', async () => {
    await show(
      `<input aria-label="Name" oninput="this.value.length === 2 && trap.focus()"><button id="trap" onkeydown="tell('key')">Trap</button>`,
    );
    expect(await act(step('type', 'Name', 'ab cd'))).toMatch(
      /^ACTION_FAILED: 2 of 5 characters were typed. The focus left/,
    );
    expect(told()).toEqual([]);
  });

  test('clear empties a field, and sends no key to an empty one', async () => {
    await show(
      `<input aria-label="To" value="kim" onkeydown="tell(event.key)" oninput="tell('=' + this.value)">`,
    );
    await act(step('clear', 'To'));
    await act(step('clear', 'To'));
    expect(told()).toEqual(['Backspace', '=']);
  });
});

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

test('a value that is found lost after later steps does not read as if they had not run', async () => {
  await show(`<input aria-label="A" oninput="value = ''"><input aria-label="B">`);
  expect(await act(step('fill', 'A', 'x'), step('fill', 'B', 'y'))).toContain(
    'Step 1 failed, which showed only after step 2.',
  );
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

test('React holds what was entered in its inputs and in react-select', async () => {
  await show(await widget(stage.site, 'react-form'));
  const name = '上海 3-12 서울 🙂';
  const result = await act(
    step('fill', 'name', name),
    step('fill', 'day', '2026-03-14'),
    step('select', 'fruit', 'Berry'),
    step('select', 'basket', ['Cherry', 'Apple']),
    step('select', 'city', 'Osaka'),
    REPORT,
  );
  expect(result.match(/(\(|, )verified\)/g), result).toHaveLength(5);
  expect(lastReport()).toEqual({
    name,
    day: '2026-03-14',
    fruit: 'berry',
    basket: ['cherry', 'apple'],
    city: 'osaka',
  });
});

describe.each([
  ['Lexical', () => widget(stage.site, 'lexical')],
  ['ProseMirror', () => widget(stage.site, 'prosemirror')],
  [
    'Quill',
    () => `<link rel="stylesheet" href="/quill/dist/quill.core.css"><script src="/quill/dist/quill.js"></script><div id="root">Old text</div>
   <script>const quill = new Quill(root); paragraphs = () => quill.getText().slice(0, -1).split('\\n')</script>`,
  ],
  ['Monaco', () => MONACO_PAGE],
])('the model of %s', (_name, page) => {
  const enter = async (type, value) => {
    const result = await act({ type, locator: { role: 'textbox' }, value }, REPORT);
    expect(result).toMatch(/^Ran: [^;]*\(verified\)/);
    return lastReport();
  };

  test('holds two paragraphs, then typed text, then nothing', async () => {
    await show(reporting('paragraphs()') + (await page()));
    const lines = ['First (of two) {', '  第二段 "ends" 🙂'];
    expect(await enter('fill', lines.join('\n'))).toEqual(lines);
    expect(await enter('type', ' ok')).toEqual([lines[0], `${lines[1]} ok`]);
    expect(await enter('clear')).toEqual(['']);
  });
});
