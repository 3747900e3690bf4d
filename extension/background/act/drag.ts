import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { quote } from '../../../bridge/protocol/text.ts';
import { type Described, isObstacle, type Point } from '../../messages/content.ts';
import { pointOf } from '../input/aim.ts';
import type { Input, MouseStroke } from '../input/input.ts';
import { requestInput } from '../input/request.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import { boxesInTab } from '../page/boxes.ts';
import type { PageElement } from '../page/frame.ts';
import { obstacleError } from '../page/obstacles.ts';
import { elementAtPoint, elementAtPosition } from '../page/points.ts';
import { poll } from '../page/polling.ts';
import { findTarget } from '../page/targets.ts';
import {
  type ActingStep,
  InterruptedError,
  named,
  type StepOutcome,
  whenReady,
  withoutRetry,
  withTarget,
} from './step.ts';

/** Past the distance at which Chrome and the usual libraries take a press for a drag. */
const LIFT_PX = 12;
const WAYPOINTS = 5;
/** Libraries that imitate a drag look at the pointer's place on a timer. */
const FRAMES_AT_REST = 6;
const CENTRE = { x: '50%', y: '50%' };
/** What is refused may slide back for this long. */
const DROP_SETTLING_MS = 1200;
const LAYER_WAIT_MS = 1000;

const PRESS: MouseStroke = { type: 'mousePressed', button: 'left', buttons: 1, clickCount: 1 };
const MOVE: MouseStroke = { type: 'mouseMoved', button: 'left', buttons: 1 };
const RELEASE: MouseStroke = { type: 'mouseReleased', button: 'left', clickCount: 1 };

const between = (from: Point, to: Point, share: number): Point => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/** A pressed button, which carries either nothing or the data of an HTML5 drag. */
class Grip {
  readonly #page: ActingStep;
  readonly #input: Input;
  readonly #source: ResolvedTarget;
  readonly #start: Point;
  #hasEntered = false;

  constructor(page: ActingStep, input: Input, source: ResolvedTarget, start: Point) {
    this.#input = input;
    this.#page = page;
    this.#source = source;
    this.#start = start;
  }

  async lift(towards: Point): Promise<void> {
    const distance = Math.hypot(towards.x - this.#start.x, towards.y - this.#start.y);
    const goal = distance < 1 ? { ...towards, y: towards.y + LIFT_PX } : towards;
    const share = distance < 1 ? 1 : Math.min(1, LIFT_PX / distance);
    for (const part of [0.5, 1]) {
      if (!this.#input.record.dragged) {
        await this.#moveTo(between(this.#start, goal, share * part));
      }
    }
  }

  async carryTo(end: Point, path: Point[]): Promise<void> {
    // Data goes straight there, so that no frame on the way is shown it.
    for (const point of path) if (!this.#input.record.dragged) await this.#moveTo(point);
    const from = path.at(-1) ?? this.#start;
    for (let count = 1; count < WAYPOINTS && !this.#input.record.dragged; count += 1) {
      await this.#moveTo(between(from, end, count / WAYPOINTS));
    }
    await this.#moveTo(end);
    for (let count = 0; count < FRAMES_AT_REST; count += 1) {
      await this.#source.frame.ask('nextFrame', {});
    }
    await this.#moveTo(end);
  }

  async letGo(point: Point, type: 'drop' | 'dragCancel' = 'drop'): Promise<void> {
    const { tab, signal } = this.#page;
    const data = this.#input.record.dragged;
    const sent = data
      ? this.#input.dragEvent({ type, data, ...point })
      : this.#input.mouse(point, [MOVE, RELEASE]);
    await tab.activity.whilePageResponds(sent, signal).catch((error: unknown) => {
      if (!tab.activity.dialog) throw BrowserError.from(error).with({ outcomeUnknown: true });
    });
  }

  /** A button that stayed down would spoil every later click. */
  async giveUp(): Promise<void> {
    await this.letGo(this.#start, 'dragCancel').catch(() => undefined);
  }

  async #moveTo(point: Point): Promise<void> {
    const { tab, signal, session } = this.#page;
    if (session.record.isInterrupted) throw new InterruptedError();
    const data = this.#input.record.dragged;
    const type = this.#hasEntered ? 'dragOver' : 'dragEnter';
    this.#hasEntered = data !== undefined;
    const sent = data
      ? this.#input.dragEvent({ type, data, ...point })
      : this.#input.mouse(point, [MOVE]);
    await tab.activity.whilePageResponds(sent, signal);
    await this.#source.frame.ask('nextFrame', {});
  }
}

function pressOn(page: ActingStep, input: Input, source: ResolvedTarget): Promise<Point> {
  return whenReady(page, source, async (attempt) => {
    const point = await pointOf(page, source, attempt);
    if (isObstacle(point)) return point;
    const delivery = await input.mouseOn(source, { gesture: 'pointer' }, point, [
      { type: 'mouseMoved' },
      PRESS,
    ]);
    if (!isObstacle(delivery)) return point;
    await input.mouse(point, [RELEASE]);
    return delivery;
  });
}

/** Found again with the button down, when the page may have moved. What is dragged now covers it. */
async function centreOf(
  page: ActingStep,
  { frame, handle, label }: ResolvedTarget,
): Promise<Point> {
  const { viewport } = await (frame.ancestors.at(-1) ?? frame).ask('layout', {});
  for (const isRevealed of [false, true]) {
    if (isRevealed) await frame.ask('reveal', { handle });
    const [box] = await boxesInTab(page, frame, [handle]);
    if (!box) continue;
    const [left, right] = [Math.max(0, box.left), Math.min(viewport.width, box.right)];
    const [top, bottom] = [Math.max(0, box.top), Math.min(viewport.height, box.bottom)];
    if (left < right && top < bottom) return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }
  throw obstacleError(page, label, { obstacle: 'hidden' });
}

const shifted = (start: Point, { x = 0, y = 0 }: Partial<Point>): Point => ({
  x: start.x + x,
  y: start.y + y,
});

/** A drag can bring out a frame there, which would get the drop and its data. */
async function assertMayDropAt(page: ActingStep, point: Point): Promise<void> {
  (await elementAtPoint(page, point)).frame.assertGranted('act');
}

interface Route {
  source: ResolvedTarget;
  destination: ResolvedTarget;
  /** Where the destination is before the drag begins. */
  aimed: Point;
}

async function dragBetween(
  page: ActingStep,
  input: Input,
  { source, destination, aimed }: Route,
  { by, path = [], to }: StepOf<'drag'>,
): Promise<void> {
  const start = await pressOn(page, input, source);
  const grip = new Grip(page, input, source, start);
  const through = path.slice(0, (to ?? by) ? undefined : -1).map((shift) => shifted(start, shift));
  const carry = async (): Promise<Point> => {
    await grip.lift(through[0] ?? aimed);
    const end = destination.point ? aimed : await centreOf(page, destination);
    await assertMayDropAt(page, end);
    await grip.carryTo(end, through);
    await assertMayDropAt(page, end);
    destination.frame.assertGranted('act');
    return end;
  };
  const end = await withoutRetry(() => 'The drag began, and was given up.', carry()).catch(
    async (error: unknown) => {
      await grip.giveUp();
      throw error;
    },
  );
  await grip.letGo(end);
}

async function effectOf(
  page: ActingStep,
  ends: ResolvedTarget[],
): Promise<Pick<StepReport, 'verified' | 'detail'>> {
  const frames = new Map(ends.map(({ frame }) => [frame.documentId, frame]));
  const looks = [...frames.values()].map(async (frame) => {
    await frame.ask('quiet', { capMs: DROP_SETTLING_MS });
    return frame.ask('dragHadEffect', {});
  });
  const effects = await Promise.all(looks).catch(() => page.signal.throwIfAborted());
  if (!effects) return { detail: 'the page has moved on' };
  const droppedOn = effects.find((effect) => effect.droppedOn !== undefined)?.droppedOn;
  const part = droppedOn ? `dropped on its part ${quote(droppedOn)}` : undefined;
  const move = effects.find((effect) => effect.move)?.move;
  const gone =
    effects.some(({ isGone }) => isGone) && 'it was taken away or drawn anew: see the view';
  const changes = gone ? [gone] : effects.flatMap((effect) => effect.changes);
  const facts = move
    ? [move, part]
    : [droppedOn === undefined ? undefined : (part ?? 'dropped'), ...changes];
  const detail =
    facts.filter(Boolean).join(', ') ||
    [
      'neither a move nor a drop was seen',
      ...effects.flatMap(({ selection }) => selection ?? []),
    ].join(', ');
  return { verified: move ? true : undefined, detail };
}

async function destinationOf(
  page: ActingStep,
  { to, by, path }: StepOf<'drag'>,
  start: Point,
): Promise<PageElement> {
  if (to === undefined) return elementAtPoint(page, shifted(start, by ?? path?.at(-1) ?? {}));
  const target = typeof to === 'number' ? { ref: to, position: undefined } : to;
  const found = await findTarget(page, target, page.timeoutMs);
  const { info } = await resolveTarget(page, found);
  const position = target.position ?? (info.role === 'frame' ? CENTRE : undefined);
  return elementAtPosition(page, found, position);
}

/** A page may take drops through a clear layer, which lies over what a person aims at. One that soon goes is waited out. */
async function layerOver(
  page: ActingStep,
  destination: ResolvedTarget,
): Promise<Described | undefined> {
  if (destination.point) return undefined;
  let layer: Described | undefined;
  await poll(page, LAYER_WAIT_MS, async (attempt) => {
    const aimed = await pointOf(page, destination, attempt);
    layer = isObstacle(aimed) && 'isClear' in aimed && aimed.isClear ? aimed.by : undefined;
    return layer ? undefined : true;
  });
  return layer;
}

export function drag(page: ActingStep, step: StepOf<'drag'>): Promise<StepOutcome> {
  return withTarget(page, step, async (source) => {
    // First, so that a scroll to the source makes a destination in pixels stale.
    const start = await whenReady(page, source, (attempt) => pointOf(page, source, attempt));
    // Every point on the way must be on the screen, and on a granted site.
    for (const shift of step.path ?? []) await elementAtPoint(page, shifted(start, shift));
    const destination = await resolveTarget(page, await destinationOf(page, step, start));
    const layer = await layerOver(page, destination);
    if (layer?.name) destination.info.labels.push(layer.name);
    const input = await requestInput(page, { kind: 'drop', target: destination, source });
    const { handle } = layer ?? destination;
    await destination.frame.ask('watchDrag', { handle, end: 'destination' });
    await source.frame.ask('watchDrag', { handle: source.handle, end: 'source' });

    const aimed = await (layer
      ? centreOf(page, destination)
      : whenReady(page, destination, (attempt) =>
          pointOf(page, destination, attempt, { mayBeDisabled: !step.to }),
        ));
    await input.withDragsIntercepted(() =>
      dragBetween(page, input, { source, destination, aimed }, step),
    );
    const effect = await effectOf(page, [source, destination]);
    return { target: source, report: { ...named(page, source), ...effect } };
  });
}
