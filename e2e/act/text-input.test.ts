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

test('a value that is found lost after later steps does not read as if they had not run', async () => {
  await show(`<input aria-label="A" oninput="value = ''"><input aria-label="B">`);
  expect(await act(step('fill', 'A', 'x'), step('fill', 'B', 'y'))).toContain(
    'Step 1 failed, which showed only after step 2.',
  );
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
