import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { countTargets } from '../../../bridge/protocol/targets.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import { isObstacle, MAX_BOX_CHARS, type Obstacle } from '../../messages/content.ts';
import type { Input } from '../input/input.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import type { PageElement } from '../page/frame.ts';
import { framesOf, ignoreStale } from '../page/frames.ts';
import { poll } from '../page/polling.ts';
import { focusedTarget } from '../page/targets.ts';
import { clickOn } from './click.ts';
import { withFieldOpened } from './in-place.ts';
import { assertFits, wrongKind } from './fields.ts';
import {
  type ActingStep,
  named,
  type StepOutcome,
  whenReady,
  withoutRetry,
  withTarget,
  type Write,
} from './step.ts';

/** How long a full box may take to pass the focus on, or a cell to open its editor. */
const FOCUS_WAIT_MS = 400;
const MAX_RUN_KEYS = 100;

function charactersOf(text: string): string[] {
  const segments = new Intl.Segmenter().segment(text.replace(/\r\n?/g, '\n'));
  return Array.from(segments, ({ segment }) => segment);
}

/** Enter could send a message and Tab leave the field, so those go in as text, as emoji do. */
const isKey = (character: string): boolean => character.length === 1 && !/\p{Cc}/u.test(character);

/** The focus may pass through other elements on its way to one that takes keys. If it gets to none, this is the last that had it. */
async function awaitFocus(
  page: ActingStep,
  waitMs: number,
  takesKeys: (focused: ResolvedTarget) => boolean,
  counts: (focused: PageElement) => boolean = () => true,
): Promise<ResolvedTarget | undefined> {
  let last: ResolvedTarget | undefined;
  await poll(page, waitMs, async () => {
    const focused = await focusedTarget(page);
    last = counts(focused) ? await ignoreStale(resolveTarget(page, focused)) : undefined;
    return (last && takesKeys(last)) || undefined;
  });
  return last;
}

const isTextField = ({ info }: ResolvedTarget): boolean => info.inputKind === 'text';

/** The element that has taken the focus from the target, in the same document. */
function nextFocus(
  page: ActingStep,
  target: ResolvedTarget,
  waitMs: number,
): Promise<ResolvedTarget | undefined> {
  return awaitFocus(page, waitMs, isTextField, ({ frame, handle }) => {
    if (frame.documentId !== target.frame.documentId) throw focusLeft(target);
    return handle !== target.handle;
  });
}

function focusLeft({ label }: ResolvedTarget): BrowserError {
  return new BrowserError('ACTION_FAILED', `The focus left ${label}.`);
}

/** One step's keys, which may go on from one field into the next. */
class Typing {
  readonly writes: Write[] = [];
  typed = 0;
  readonly #page: ActingStep;
  readonly #input: Input;
  readonly #characters: string[];
  #write: Write;

  constructor(page: ActingStep, input: Input, target: ResolvedTarget, characters: string[]) {
    this.#page = page;
    this.#input = input;
    this.#characters = characters;
    this.writes.push((this.#write = { target, written: '', reading: 'typed' }));
  }

  async focus(purpose: ContentArgs<'focus'>['purpose']): Promise<void> {
    const { target } = this.#write;
    const { frame, handle } = target;
    await whenReady(this.#page, target, () => this.#input.ask(frame, 'focus', { handle, purpose }));
  }

  /** For a cell that has had the first key. Its editor need not have taken that key in. */
  async goOnInEditor(key: string): Promise<void> {
    const { frame, handle } = this.#write.target;
    await frame.ask('nextFrame', {});
    if (!(await this.#input.ask(frame, 'holdsFirstKey', { handle, key }))) return;
    this.typed = 1;
    this.#write.written = key;
  }

  async typeMore(): Promise<void> {
    const { target, written } = this.#write;
    if (written.length === target.info.room) await this.#followFocus(FOCUS_WAIT_MS);
    await whenReady(this.#page, target, async (attempt) => {
      if (attempt > 0) await (this.typed === 0 ? this.focus('continue') : this.#followFocus(0));
      const sent = await this.#send();
      if (isObstacle(sent)) return sent;
      this.#write.written += this.#characters.slice(this.typed, this.typed + sent).join('');
      this.typed += sent;
      return null;
    });
  }

  /** Returns how many characters have gone in. */
  async #send(): Promise<number | Obstacle> {
    const { target, written } = this.#write;
    const room = (target.info.room ?? Infinity) - written.length;
    const next = this.#characters.slice(
      this.typed,
      this.typed + Math.min(MAX_RUN_KEYS, room > 0 ? room : Infinity),
    );
    const [first = ''] = next;
    // A card form hands the focus on to a frame, whose site may not be granted.
    const hasFrames = (await framesOf(this.#page)).length > 1;
    const hasLeft = async (): Promise<boolean> =>
      hasFrames && target.frame.ask('hasFocusLeftFrame', {});
    if (await hasLeft()) return { obstacle: 'moving' };
    if (isKey(first)) {
      const end = next.findIndex((character) => !isKey(character));
      return this.#input.typeKeys(target, end === -1 ? next : next.slice(0, end), hasLeft);
    }
    const inserted = await this.#input.insertText(target, first);
    return isObstacle(inserted) ? inserted : 1;
  }

  async #followFocus(waitMs: number): Promise<void> {
    const { target, written } = this.#write;
    const next = await nextFocus(this.#page, target, waitMs);
    if (!next) return;
    const { inputKind, isOneLine, isEmpty } = next.info;
    const isNextBox =
      target.info.isOneLine && written.length <= MAX_BOX_CHARS && isOneLine && isEmpty;
    if (inputKind !== 'text' || !isNextBox) throw focusLeft(target);
    this.writes.push((this.#write = { target: next, written: '', reading: 'typed' }));
    await this.focus('continue');
  }
}

/** Only one key goes to the cell itself, since a page may take each for a command. */
async function pressFirstKey(page: ActingStep, cell: ResolvedTarget, key: string): Promise<void> {
  const { frame, handle } = cell;
  const input = await requestInput(page, {
    kind: 'press',
    target: cell,
    chord: { modifiers: [], key },
    key,
  });
  await whenReady(
    page,
    cell,
    async () =>
      (await input.ask(frame, 'focus', { handle, purpose: 'keys' })) ??
      input.pressKey(cell, { modifiers: [], key }),
  );
}

async function editorOf(page: ActingStep, cell: ResolvedTarget): Promise<ResolvedTarget> {
  const editor = await nextFocus(page, cell, FOCUS_WAIT_MS);
  if (editor && isTextField(editor)) return editor;
  throw new BrowserError('ACTION_FAILED', `${cell.label} opened no editor.`, {
    hint: 'Double-click it or press Enter on it, then type or fill.',
  });
}

function assertTakes(target: ResolvedTarget, text: string): void {
  if (target.info.inputKind !== 'text') throw wrongKind(target, 'a text field');
  assertFits(target, text);
  // An editor takes a lone line break for Enter, however it comes.
  if (target.info.editor && /[\r\n]/.test(text)) {
    throw new BrowserError(
      'INVALID_ARGS',
      `In ${target.label} a typed line break could send the text.`,
      {
        hint: 'Use fill for several lines, or a step that presses Enter.',
      },
    );
  }
}

/** Where a grid has put the focus after a click on its cell. */
async function focusAfterClick(
  page: ActingStep,
  cell: ResolvedTarget,
  before: PageElement,
): Promise<ResolvedTarget> {
  await cell.frame.ask('nextFrame', {});
  const focused = await awaitFocus(
    page,
    FOCUS_WAIT_MS,
    (each) => isTextField(each) || each.info.isCell === true || each.info.role === 'generic',
  );
  if (!focused) throw focusLeft(cell);
  const { role, inputKind, isUnseen } = focused.info;
  if (role === 'generic') {
    return { ...focused, label: cell.label, info: { ...focused.info, isCell: true } };
  }
  if (inputKind !== 'text' || isUnseen || focused.handle !== before.handle) return focused;
  throw new BrowserError(
    'ACTION_FAILED',
    `The focus stayed in ${focused.label}, so nothing was typed.`,
  );
}

/** Types the text into `target`, which is `given` itself or the editor of that cell. */
async function typeInto(
  page: ActingStep,
  given: ResolvedTarget,
  target: ResolvedTarget,
  text: string,
  start: (typing: Typing) => Promise<void>,
): Promise<StepOutcome> {
  const characters = charactersOf(text);
  assertTakes(target, text);
  const input = await requestInput(page, { kind: 'fill', target, text });
  const typing = new Typing(page, input, target, characters);
  await start(typing);

  const progress = (): string => `${typing.typed} of ${characters.length} characters were typed.`;
  while (typing.typed < characters.length) {
    await (typing.typed === 0 ? typing.typeMore() : withoutRetry(progress, typing.typeMore()));
  }
  const { writes } = typing;
  const detail =
    target !== given
      ? 'its editor is still open'
      : writes.length > 1
        ? `over ${writes.length} fields`
        : undefined;
  const isInEditor = target.info.editor && true;
  return { target: given, writes, report: { ...named(page, given), detail, isInEditor } };
}

/** Neither the click nor the first key is ever repeated, whatever becomes of the cell afterwards. */
async function typeInCell(
  page: ActingStep,
  cell: ResolvedTarget,
  text: string,
  key: string,
  needsClick: boolean,
): Promise<StepOutcome> {
  assertFits({ ...cell, info: { ...cell.info, isOneLine: true } }, text);
  const typeAt = async (focused: ResolvedTarget): Promise<StepOutcome> => {
    if (!focused.info.isCell) {
      return typeInto(page, cell, focused, text, (typing) => typing.focus('continue'));
    }
    await pressFirstKey(page, focused, key);
    return withoutRetry(
      () => 'The first key was pressed.',
      editorOf(page, focused).then((editor) =>
        typeInto(page, cell, editor, text, (typing) => typing.goOnInEditor(key)),
      ),
    );
  };
  if (!needsClick) return typeAt(cell);
  // A grid learns which cell is meant from a click, and then puts the focus where it wants the keys.
  const before = await focusedTarget(page);
  await clickOn(page, cell);
  return withoutRetry(() => 'It was clicked.', focusAfterClick(page, cell, before).then(typeAt));
}

export function type(page: ActingStep, step: StepOf<'type'>): Promise<StepOutcome> {
  const { value } = step;
  const hasTarget = countTargets(step) > 0;
  const typeInField = (field: ResolvedTarget): Promise<StepOutcome> =>
    typeInto(page, field, field, value, (typing) =>
      typing.focus(hasTarget ? 'append' : 'continue'),
    );
  return withTarget(page, step, (target) => {
    const { isCell } = target.info;
    const [first = ''] = isCell ? charactersOf(value) : [];
    if (isKey(first)) return typeInCell(page, target, value, first, hasTarget);
    return hasTarget && !isCell ? withFieldOpened(page, target, typeInField) : typeInField(target);
  });
}
