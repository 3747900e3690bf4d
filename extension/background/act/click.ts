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
  type ResolvedTarget,
  type StepCall,
  type StepOutcome,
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
async function prepare(call: StepCall, target: ResolvedTarget, click: Click): Promise<Modifier[]> {
  const { info } = target;
  const { button, count, held } = click;
  if (button === 'middle' && info.inputKind === 'text') {
    throw new BrowserError(
      'POLICY_DENIED',
      "A middle click in a field can paste the user's own selection.",
      { hint: 'Use a left click.' },
    );
  }
  const verb = count > 1 ? 'clickRepeatedly' : 'click';
  await confirm(call, target, consequenceOfClick(info), { verb, bound: click });
  const destination = button === 'right' ? undefined : destinationOf(info, 'click');
  if (!destination) return held;
  const opensTab = destination.opensTab || button === 'middle' || held.some((key) => key !== 'Alt');
  await requireDestination(call, destination, opensTab);
  // With this key held, the new tab opens in the background.
  return destination.opensTab ? [...held, 'ControlOrMeta'] : held;
}

export async function clickOn(
  call: StepCall,
  target: ResolvedTarget,
  click = PLAIN_CLICK,
): Promise<Delivered> {
  const { frame, handle } = target;
  const strokes = strokesOf(click, await modifierBits(await prepare(call, target, click)));
  // On macOS, Control and a click is a right click.
  const opensMenu = click.button === 'right' || click.held.includes('Control');
  return whenReady(call, target, async (attempt) => {
    const point = await pointOf(call, target, attempt);
    if (isObstacle(point)) return point;
    if (call.isSynthetic) return (await changing(frame.ask('imitate', { handle }), null)) ?? {};
    const guard = { gesture: 'pointer', clicks: click.count, opensMenu } as const;
    return deliver(call, target, guard, () => sendMouse(call, point, strokes));
  });
}

/** A field's `change` can alter its value and move the button, so it comes before the aim. */
async function withFieldLeft(call: StepCall, target: ResolvedTarget): Promise<ResolvedTarget> {
  const isButton = target.info.role === 'button' && call.tab.record.hasInput;
  if (!isButton || !(await changing(target.frame.ask('leaveField', {}), true))) return target;
  await call.afterLeavingField();
  return subjectOf(call, target);
}

export function click(call: StepCall, step: StepOf<'click'>): Promise<StepOutcome> {
  const { button = 'left', count = 1, modifiers = [] } = step;
  const held = modifiers.flatMap((name) => parseModifier(name) ?? []);
  return withSubject(call, step, async (found) => {
    const target = await withFieldLeft(call, found);
    const { downloads } = call.session;
    const begunBefore = downloads.begun;
    const { clickCompleted } = await clickOn(call, target, { button, count, held });
    if (
      clickCompleted === false &&
      count === 1 &&
      target.info.form &&
      target.info.inputKind === 'none'
    ) {
      throw new BrowserError(
        'ACTION_FAILED',
        `${target.label} was pressed, and moved away before the click was complete.`,
      );
    }
    if (target.info.link?.downloads) {
      await downloads.changes.until(
        () => downloads.begun > begunBefore,
        DOWNLOAD_START_MS,
        call.signal,
      );
    }
    const detail =
      clickCompleted === false
        ? 'it was pressed, but the page changed before the click was complete'
        : undefined;
    return { target, report: { type: 'click', target: target.label, detail } };
  });
}

export function hover(call: StepCall, step: StepOf<'hover'>): Promise<StepOutcome> {
  return withSubject(call, step, async (target) => {
    await whenReady(call, target, async (attempt) => {
      const point = await pointOf(call, target, attempt, { mayBeDisabled: true });
      if (isObstacle(point)) return point;
      return deliver(call, target, { gesture: 'hover' }, () =>
        sendMouse(call, point, [{ type: 'mouseMoved' }]),
      );
    });
    await target.frame
      .ask('nextChange', { capMs: HOVER_INTENT_MS })
      .catch(() => call.signal.throwIfAborted());
    return { target, report: { type: 'hover', target: target.label } };
  });
}
