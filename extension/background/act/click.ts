import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type Modifier, parseModifier } from '../../../bridge/protocol/keys.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { isObstacle } from '../../messages/content.ts';
import { consequenceOfClick } from '../access/risk.ts';
import { type MouseStroke, pointOf, sendMouse } from '../input/aim.ts';
import { changing, deliver, type Delivered } from '../input/delivery.ts';
import { confirm, destinationOf, requireDestination } from '../input/request.ts';
import { modifierBits } from './keyboard.ts';
import {
  type StepCall,
  type StepOutcome,
  type Subject,
  subjectOf,
  whenReady,
  withSubject,
} from './step.ts';

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Menus and tooltips open after a delay, to tell a hover from a pointer that passes by. */
const HOVER_INTENT_MS = 400;
/** Chrome tells nothing of a link's download until the server has answered. */
const DOWNLOAD_START_MS = 3000;

interface Click {
  button: keyof typeof BUTTON_BITS;
  count: number;
  held: Modifier[];
}

const PLAIN_CLICK: Click = { button: 'left', count: 1, held: [] };

function strokesOf({ button, count }: Click, modifiers: number): MouseStroke[] {
  const clicks = Array.from({ length: count }, (_, index): MouseStroke[] => {
    const common = { button, modifiers, clickCount: index + 1 };
    return [
      { type: 'mousePressed', buttons: BUTTON_BITS[button], ...common },
      { type: 'mouseReleased', ...common },
    ];
  });
  return [{ type: 'mouseMoved', modifiers }, ...clicks.flat()];
}

/** Asks what has to be asked, and returns the keys to hold. */
async function prepare(call: StepCall, subject: Subject, click: Click): Promise<Modifier[]> {
  const { seen } = subject;
  const { button, count, held } = click;
  if (button === 'middle' && seen.entry === 'text') {
    throw new BrowserError(
      'POLICY_DENIED',
      "A middle click in a field can paste the user's own selection.",
      { hint: 'Use a left click.' },
    );
  }
  const verb = count > 1 ? 'clickRepeatedly' : 'click';
  await confirm(call, subject, consequenceOfClick(seen), { verb, bound: click });
  const destination = button === 'right' ? undefined : destinationOf(seen, 'click');
  if (!destination) return held;
  const opensTab = destination.opensTab || button === 'middle' || held.some((key) => key !== 'Alt');
  await requireDestination(call, destination, opensTab);
  // With this key held, the new tab opens in the background.
  return destination.opensTab ? [...held, 'ControlOrMeta'] : held;
}

export async function clickOn(
  call: StepCall,
  subject: Subject,
  click = PLAIN_CLICK,
): Promise<Delivered> {
  const { frame, handle } = subject;
  const strokes = strokesOf(click, await modifierBits(await prepare(call, subject, click)));
  // On macOS, Control and a click is a right click.
  const opensMenu = click.button === 'right' || click.held.includes('Control');
  return whenReady(call, subject, async (attempt) => {
    const point = await pointOf(call, subject, attempt);
    if (isObstacle(point)) return point;
    if (call.imitates) return (await changing(frame.ask('imitate', { handle }), null)) ?? {};
    const expectancy = { gesture: 'pointer', clicks: click.count, opensMenu } as const;
    return deliver(call, subject, expectancy, () => sendMouse(call, point, strokes));
  });
}

/** A field's `change` can alter its value and move the button, so it comes before the aim. */
async function withFieldLeft(call: StepCall, subject: Subject): Promise<Subject> {
  const isButton = subject.seen.role === 'button' && call.tab.record.hasInput;
  if (!isButton || !(await changing(subject.frame.ask('leaveField', {}), true))) return subject;
  await call.afterLeavingField();
  return subjectOf(call, subject);
}

export function click(call: StepCall, step: StepOf<'click'>): Promise<StepOutcome> {
  const { button = 'left', count = 1, modifiers = [] } = step;
  const held = modifiers.flatMap((name) => parseModifier(name) ?? []);
  return withSubject(call, step, async (found) => {
    const subject = await withFieldLeft(call, found);
    const { downloads } = call.session;
    const begunBefore = downloads.begun;
    const { isWhole } = await clickOn(call, subject, { button, count, held });
    if (isWhole === false && count === 1 && subject.seen.form && subject.seen.entry === 'none') {
      throw new BrowserError(
        'ACTION_FAILED',
        `${subject.label} was pressed, and moved away before the click was complete.`,
      );
    }
    if (subject.seen.link?.downloads) {
      await downloads.changes.until(
        () => downloads.begun > begunBefore,
        DOWNLOAD_START_MS,
        call.signal,
      );
    }
    const detail =
      isWhole === false
        ? 'it was pressed, but the page changed before the click was complete'
        : undefined;
    return { subject, report: { type: 'click', target: subject.label, detail } };
  });
}

export function hover(call: StepCall, step: StepOf<'hover'>): Promise<StepOutcome> {
  return withSubject(call, step, async (subject) => {
    await whenReady(call, subject, async (attempt) => {
      const point = await pointOf(call, subject, attempt, { mayBeDisabled: true });
      if (isObstacle(point)) return point;
      return deliver(call, subject, { gesture: 'hover' }, () =>
        sendMouse(call, point, [{ type: 'mouseMoved' }]),
      );
    });
    await subject.frame
      .ask('nextChange', { capMs: HOVER_INTENT_MS })
      .catch(() => call.signal.throwIfAborted());
    return { subject, report: { type: 'hover', target: subject.label } };
  });
}
