import { describe, expect, test } from 'vitest';
import { actingAgent } from '../support/acting.ts';
import { CODE_EDITORS, PRIVATE_MONACO, TERMINAL } from '../support/editors.ts';
import { widget } from '../support/packages.ts';
import { linesOf, readAll } from '../support/reading.ts';

const stage = actingAgent();
const { show, told, act } = stage;
const EDITOR = { role: 'textbox' };
const REPORT = { type: 'click', locator: { text: 'Report' } };
const reporting = (expression) => `<button onclick="tell(${expression})">Report</button>`;
const LINES = Array.from({ length: 400 }, (_, at) =>
  at % 50 === 2 ? '' : `${at % 2 ? '\t' : '    '}step(${at + 1},  "x") `,
);
const TEXT = LINES.join('\n');

async function open(markup, text = TEXT) {
  await show(`${reporting('text()')}<script>startText = ${JSON.stringify(text)}</script>${markup}`);
  await act({ type: 'wait', locator: EDITOR });
  const view = await stage.agent.observe({ full: true });
  return { view, ref: Number(/\[(\d+)\] textbox/.exec(view)[1]) };
}

describe.each(Object.keys(CODE_EDITORS))('%s', (name) => {
  test('shows the lines on screen, and gives all 400 exactly by its ref and to find', async () => {
    const { view, ref } = await open(await CODE_EDITORS[name](stage.site));
    const [, last] = /textbox.* lines 1-(\d\d) of 400\n/.exec(view) ?? [view];
    expect(view.split('\n```\n')[1]?.split('\n'), view).toEqual(LINES.slice(0, last));
    expect((await readAll(stage.agent, { ref })).slice(2, -1)).toEqual(LINES);
    expect(linesOf(await stage.agent.observe({ find: 'step(300,' })).slice(1)).toEqual([
      expect.stringContaining(`[${ref}] textbox`),
      `300: ${LINES[299]}`,
    ]);
    expect(await act({ type: 'scroll', ref, to: 'bottom' })).toMatch(/lines \d{3}-400 of 400/);
  });

  test('replaces one piece, then all of it, and reads both back', async () => {
    const { ref } = await open(await CODE_EDITORS[name](stage.site));
    expect(await act({ type: 'fill', ref, replace: 'not there', value: '' })).toMatch(/^NOT_FOUND/);
    const piece = { type: 'fill', ref, replace: 'step(300,  "x")', value: 'stop(\n  {' };
    expect(await act(piece, REPORT)).toContain('(verified)');
    const whole = 'def a():\n    return (1,\n\t2)';
    const filled = await act(
      { type: 'fill', ref, value: whole },
      { type: 'type', ref, value: ' # ok' },
      REPORT,
    );
    expect(filled).toContain(`value=${JSON.stringify(`${whole} # ok`)}`);
    expect(told()).toEqual([TEXT.replace(piece.replace, piece.value), `${whole} # ok`]);
  });
});

test('an editor that keeps its model to itself says which lines it has drawn', async () => {
  const { view, ref } = await open(PRIVATE_MONACO);
  expect(view).toMatch(/lines 1-\d\d of about 4\d\d \(scroll it/);
  expect(await stage.agent.observe({ find: 'step(300,' })).toContain('searched only in part');
  const later = await act({ type: 'scroll', ref, direction: 'down' });
  const [, first] = /lines ([2-9]|\d\d)-\d\d of about/.exec(later) ?? [later];
  expect(await stage.agent.observe({ ref })).toContain(`step(${Number(first) + 2},`);
  const result = await act({ type: 'fill', ref, replace: 'step(300,', value: 'stop(' }, REPORT);
  expect(result).toContain('(its end shows in the editor, not read back whole)');
  await act({ type: 'fill', ref, replace: 'not there', value: '' });
  await act({ type: 'type', value: '!' }, REPORT);
  const replaced = TEXT.replace('step(300,', 'stop(');
  expect(told()).toEqual([replaced, `${replaced}!`]);
});

test('a terminal gives its text, and typing into it says that the keys were delivered', async () => {
  const { view, ref } = await open(TERMINAL);
  expect(linesOf(view).slice(-3, -1)).toEqual(['total  2', '$']);
  const result = await act({ type: 'type', ref, value: 'ls -l' });
  expect(result).toMatch(/^Ran: type .*\(the keys were delivered[^]*\$ ls -l/);
});

test('a field that writes its keys elsewhere is no failure', async () => {
  await show(
    `<pre id="screen1"></pre><input aria-label="Line" oninput="screen1.append(this.value); this.value = ''">`,
  );
  expect(await act({ type: 'type', locator: EDITOR, value: 'pwd' })).toMatch(
    /keys were delivered[^]*pwd/,
  );
});

describe('a text area', () => {
  const AREA = `<textarea id="area" aria-label="Notes">one  two \n\tthree two</textarea>${reporting('area.value')}`;

  test('keeps its white space in a view and in its content', async () => {
    const exact = String.raw`"one  two \n\tthree two"`;
    expect(await show(AREA)).toContain(`value=${exact}`);
    expect(await stage.agent.observe({ sections: ['content'] })).toContain(`Notes ${exact}`);
  });

  test('that is long says so, and find shows the place', async () => {
    const view = await show(
      `<textarea>${'word '.repeat(900)}the needle ${'word '.repeat(900)}</textarea>`,
    );
    expect(view).toContain('…" (of 9011 characters)');
    expect(await stage.agent.observe({ find: 'the needle' })).toContain('word the needle word');
  });

  test('replaces a piece only if it holds that once, and a password never', async () => {
    await show(`${AREA}<input type="password" aria-label="Key" value="hunter2">`);
    const replace = (piece, label = 'Notes') =>
      act({ type: 'fill', locator: { label }, replace: piece, value: '' });
    expect(await replace('two')).toMatch(/^LOCATOR_AMBIGUOUS: .* 2 times/);
    expect(await replace('four')).toMatch(/^NOT_FOUND/);
    expect(await replace('hunt', 'Key')).toMatch(/^INVALID_ARGS/);
    expect(await replace('three ')).toContain('(verified)');
    await act(REPORT);
    expect(told()).toEqual(['one  two \n\ttwo']);
  });

  test('takes 2,000 typed characters, each as a key', async () => {
    await show(
      `<textarea id="area" onkeydown="keys += 1"></textarea><script>keys = 0</script>${reporting('[keys, area.value]')}`,
    );
    const value = 'Ab 1.'.repeat(400);
    expect(await act({ type: 'type', locator: EDITOR, value }, REPORT)).toContain('(verified)');
    expect(told()).toEqual([`2000,${value}`]);
  });
});

test.each([
  [
    'a plain one',
    () =>
      `<div id="root" contenteditable></div><script>paragraphs = () => root.innerText.split(/\\n+/)</script>`,
  ],
  ['Lexical', () => widget(stage.site, 'lexical')],
  ['ProseMirror', () => widget(stage.site, 'prosemirror')],
])('a piece of a rich editor is replaced, in %s', async (_name, markup) => {
  await show(reporting("paragraphs().join('|')") + (await markup()));
  const fill = (more) => ({ type: 'fill', locator: EDITOR, ...more });
  await act(fill({ value: 'Dear Kim,\nwe meet on Monday at ten.' }));
  expect(await act(fill({ replace: 'Monday at', value: 'Friday before' }), REPORT)).toContain(
    '(verified)',
  );
  expect(told()).toEqual(['Dear Kim,|we meet on Friday before ten.']);
});

test('replacing a piece keeps the formatting of the rest', async () => {
  await show(
    `<div id="root" contenteditable><b>Bold</b> and old</div>${reporting('root.innerHTML')}`,
  );
  await act({ type: 'fill', locator: EDITOR, replace: 'and old', value: 'but new' }, REPORT);
  expect(told()[0].replace('&nbsp;', ' ')).toBe('<b>Bold</b> but new');
});

describe('a save that follows a fill', () => {
  const MISSED = "The editor's text was not in what the page sent";
  const FILL = { type: 'fill', locator: EDITOR, value: 'Figures are updated on Mondays' };
  const editor = (handOver) =>
    `<div id="root" contenteditable>Old</div><script>kept = 'Old'; ${handOver}</script>`;

  test('says so if the editor has not handed its text to the page yet', async () => {
    const handOver = `addEventListener('click', () => (kept = root.innerHTML))`;
    await show(editor(handOver) + reporting('JSON.stringify({ kept })'));
    expect(await act(FILL, REPORT)).toContain(MISSED);
    expect(await act(REPORT)).not.toContain(MISSED);
    expect(told().map((body) => JSON.parse(body).kept)).toEqual(['Old', FILL.value]);
  });

  test('says so if the old text differs by one word, and after another control has sent something', async () => {
    await show(`${editor('')}<button onclick="tell('label=bug')">Label</button>
      <button onclick="tell('Figures are updated on Fridays')">Report</button>`);
    await act(FILL, { type: 'click', locator: { text: 'Label' } });
    expect(await act(REPORT)).toContain(MISSED);
  });

  test.each([
    ['in markup', '', `tell(root.innerText.replace(/\\w+/g, '<b>$&</b>'))`],
    ['in its second request', '', `tell('lock'); tell(root.innerText)`],
    ['in an autosave before it', 'root.oninput = () => tell(root.innerText)', `tell('publish')`],
  ])('has no such line if the text is %s', async (_how, script, saving) => {
    await show(`${editor(script)}<button onclick="${saving}">Report</button>`);
    const result = await act(FILL, REPORT);
    expect(result).toContain('Sent: POST /told');
    expect(result).not.toContain(MISSED);
  });
});
