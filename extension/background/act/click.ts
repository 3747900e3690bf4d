import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type Modifier, parseModifier } from '../../../bridge/protocol/keys.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { quote } from '../../../bridge/protocol/text.ts';
import { isObstacle } from '../../messages/content.ts';
import { pointOf } from '../input/aim.ts';
import type { Delivered } from '../input/delivery.ts';
import type { Input, MouseStroke } from '../input/input.ts';
import { type Click, linkOf } from '../input/intent.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { type ActingStep, named, type StepOutcome, whenReady, withTarget } from './step.ts';

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Chrome tells nothing of a link's download until the server has answered. */
const DOWNLOAD_START_MS = 3000;

const PLAIN_CLICK: Click = { button: 'left', count: 1, held: [] };

function strokesOf({ button, count }: Click): MouseStroke[] {
  const clicks = Array.from({ length: count }, (_, index): MouseStroke[] => {
    const common = { button, clickCount: index + 1 };
    return [
      { type: 'mousePressed', buttons: BUTTON_BITS[button], ...common },
      { type: 'mouseReleased', ...common },
    ];
  });
  return [{ type: 'mouseMoved' }, ...clicks.flat()];
}

export async function clickOn(
  page: ActingStep,
  target: ResolvedTarget,
  click = PLAIN_CLICK,
): Promise<Delivered & { input: Input }> {
  const { frame, handle, info } = target;
  const input = await requestInput(page, { kind: 'click', target, click });
  // With this key held, a link's new tab opens in the background.
  const opensTab = click.button !== 'right' && linkOf(info, 'click')?.opensTab;
  const held: Modifier[] = opensTab ? [...click.held, 'ControlOrMeta'] : click.held;
  // On macOS, Control and a click is a right click.
  const opensMenu = click.button === 'right' || click.held.includes('Control');
  const delivered = await whenReady<Delivered>(page, target, async (attempt) => {
    const point = await pointOf(page, target, attempt);
    if (isObstacle(point)) return point;
    if (page.isSynthetic) return (await input.change(frame, 'imitate', { handle }, null)) ?? {};
    return input.mouseOn(
      target,
      { gesture: 'pointer', clicks: click.count, opensMenu },
      point,
      strokesOf(click),
      held,
    );
  });
  return { ...delivered, input };
}

/** A field's `change` can alter its value and move the button, and its list can cover the target. So this comes before the aim. */
export async function withFieldLeft(
  page: ActingStep,
  target: ResolvedTarget,
): Promise<ResolvedTarget> {
  const { role, isUnderList } = target.info;
  if (!isUnderList && (role !== 'button' || !page.tab.record.hasInput)) return target;
  const input = await requestInput(page, { kind: 'leaveField', target });
  const outcome = await input.change(target.frame, 'leaveField', { handle: target.handle }, 'left');
  if (outcome === 'stayed') return target;
  await page.afterLeavingField();
  return resolveTarget(page, target);
}

export function click(page: ActingStep, step: StepOf<'click'>): Promise<StepOutcome> {
  const { button = 'left', count = 1, modifiers = [] } = step;
  const held = modifiers.flatMap((name) => parseModifier(name) ?? []);
  const isClick = button === 'left' && count === 1 && held.length === 0;
  const clicking = async (found: ResolvedTarget): Promise<StepOutcome> => {
    const target = await withFieldLeft(page, found);
    const { downloads } = page.session;
    const begunBefore = downloads.begun;
    const { clickCompleted, hasOldValue } = await clickOn(page, target, { button, count, held });
    if (hasOldValue) {
      throw new BrowserError(
        'ACTION_FAILED',
        `As ${target.label} was pressed, the page put a filled field's old value back. The press landed, and its release was stopped.`,
        {
          hint: 'If nothing was sent, set that field with its own picker or list, and then click.',
        },
      );
    }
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
        page.signal,
      );
    }
    const detail =
      clickCompleted === false
        ? 'it was pressed, but the page changed before the click was complete'
        : undefined;
    return { target, report: { ...named(page, target), detail } };
  };
  return withTarget(page, step, clicking, { isClick });
}

/** For a click that has changed no line of the view. The frame may have gone since. */
export async function effectsOfClick(frame: ResolvedTarget['frame']): Promise<string | undefined> {
  const effects = await frame.ask('takeEffects', {}).catch(() => undefined);
  const words = effects && [effects.selection, ...effects.changes].filter(Boolean);
  return words?.join(', ') || undefined;
}

export function hover(page: ActingStep, step: StepOf<'hover'>): Promise<StepOutcome> {
  return withTarget(page, step, async (target) => {
    const input = await requestInput(page, { kind: 'hover', target });
    await whenReady(page, target, async (attempt) => {
      const point = await pointOf(page, target, attempt, { mayBeDisabled: true });
      if (isObstacle(point)) return point;
      return input.mouseOn(target, { gesture: 'hover' }, point, [{ type: 'mouseMoved' }]);
    });
    const { title, name } = target.info;
    const detail = title && title !== name ? `its tooltip is ${quote(title)}` : undefined;
    return { target, report: { ...named(page, target), detail } };
  });
}
