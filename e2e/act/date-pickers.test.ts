import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const at = (css) => ({ locator: { css } });
const JQUERY_UI = `<link rel="stylesheet" href="/jquery-ui/dist/themes/base/jquery-ui.css">
  <script src="/jquery/dist/jquery.js"></script><script src="/jquery-ui/dist/jquery-ui.js"></script>`;

describe('a date picker', () => {
  const form = (script) => `${JQUERY_UI}<form onsubmit="tell(due.value); return false">
    <input id="due" value="01/20/2027"><button>Save</button></form><script>${script}</script>`;
  const fillAndSave = () =>
    act(
      { type: 'fill', ...at('#due'), value: '02/03/2027' },
      { type: 'click', ...at('form button') },
    );

  test('follows what is filled in', async () => {
    await show(
      form(`$(due).datepicker({ onClose: (_text, shown) => (due.value = $.datepicker.formatDate(
      'mm/dd/yy', new Date(shown.selectedYear, shown.selectedMonth, shown.selectedDay))) })`),
    );
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027']);
  });

  test.each([
    ['as the field is left', 'due.onblur = () => (due.value = due.defaultValue)'],
    ['that was empty', `due.value = ''; onmousedown = () => (due.value = '')`],
  ])('is stopped in a later call too, if it puts back a date %s', async (_how, script) => {
    await show(form(script));
    await act({ type: 'fill', ...at('#due'), value: '02/03/2027' });
    expect(await act({ type: 'click', ...at('form button') })).toMatch(
      /^ACTION_FAILED.*old value back[^]*If nothing was sent/,
    );
    expect(told()).toEqual([]);
  });

  test('is not taken for a field that turns its text into a tag', async () => {
    await show(
      form(`due.value = ''; due.onblur = () => { due.form.append(due.value); due.value = '' }`),
    );
    await act({ type: 'fill', ...at('#due'), value: 'urgent' });
    expect(await act({ type: 'click', ...at('form button') })).toMatch(/^Ran: click/);
    expect(told()).toHaveLength(1);
  });

  test('is not taken for one that splits its text into several tags', async () => {
    const split = `due.form.append(...due.value.toLowerCase().split(', ')); due.value = ''`;
    await show(form(`due.value = ''; due.onblur = () => { ${split} }`));
    await act({ type: 'fill', ...at('#due'), value: 'Red, Green' });
    expect(await act({ type: 'click', ...at('form button') })).toMatch(/^Ran: click/);
    expect(told()).toHaveLength(1);
  });

  test('of months is closed too', async () => {
    await show(`<input id="month" onfocus="pick.hidden = false" onkeydown="pick.hidden = event.key === 'Tab'">
      <div id="pick" hidden style="position: absolute; width: 200px; height: 99px; background: #eee">Jan Feb Mar</div>
      <p><button onclick="tell(month.value)">Save</button>`);
    await act(
      { type: 'fill', ...at('#month'), value: '03/2027' },
      { type: 'click', ...at('button') },
    );
    expect(told()).toEqual(['03/2027']);
  });

  test('is closed without opening the next one, and a list of suggestions gets no key', async () => {
    const fields = (
      script,
    ) => `${JQUERY_UI}<form onsubmit="tell([due.value, end.value]); return false">
      <input id="due" style="display: block"><input id="end" style="display: block; margin-bottom: 30px"
      onfocus="value = 'focused'"><button>Save</button></form><script>${script}</script>`;
    await show(fields(`$('input').datepicker()`));
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027,']);
    await show(
      fields(
        `$(due).autocomplete({ source: ['1', '2', '3', '4'].map((n) => '02/03/2027 ' + n), autoFocus: true, delay: 0 })`,
      ),
    );
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027,']);
  });

  test('that covers Save is closed for the click', async () => {
    await show(
      form(
        `$(due).datepicker(); Object.assign(due.style, { display: 'block', marginBottom: '60px' })`,
      ),
    );
    await fillAndSave();
    expect(told()).toEqual(['02/03/2027']);
  });

  test('that puts the old date back as Save is pressed keeps the form from being sent', async () => {
    await show(form(`onmousedown = () => (due.value = due.defaultValue)`));
    expect(await fillAndSave()).toMatch(/^ACTION_FAILED.*old value back/);
    expect(told()).toEqual([]);
  });
});

test('a date field keeps the focus for the OK of its own picker', async () => {
  await show(`<input id="day" aria-label="Day" onfocus="picker.hidden = false" onblur="picker.hidden = true; value = ''">
    <div id="picker" hidden style="position: absolute" onmousedown="return false">26 27 28 <button onclick="tell(day.value)">OK</button></div>`);
  await act(
    { type: 'fill', ...at('#day'), value: '2027-04-06' },
    { type: 'click', ...at('button') },
  );
  expect(told()).toEqual(['2027-04-06']);
});
