// Targets that are given in pixels: of a screenshot, or within an element.
import type { Image } from '../../../bridge/protocol/captures.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Position } from '../../../bridge/protocol/targets.ts';
import { isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';
import type { Frame, PageElement } from './frame.ts';
import { childrenByOwner, framesOf, ignoreStale, ownerOf, readableFrames } from './frames.ts';
import { obstacleError } from './obstacles.ts';
import type { ReadablePage } from './page.ts';

const TAKE_ANOTHER = { hint: 'Take a screenshot of the screen and use its pixels, or use a ref.' };

function stalePoint(): BrowserError {
  return new BrowserError(
    'TARGET_STALE',
    'No screenshot shows the page as it is now: none was taken, or it has scrolled or navigated since.',
    TAKE_ANOTHER,
  );
}

export async function noteScreenshot(
  page: ReadablePage,
  { left, top, right }: Box,
  { width, height }: Image,
): Promise<void> {
  const frames = await readableFrames(page);
  await Promise.all(frames.map((frame) => ignoreStale(frame.ask('noteScreenshot', {}))));
  page.tab.lastShot = { left, top, width, height, scale: width / (right - left) };
}

function inViewport({ tab: { lastShot } }: ReadablePage, { x, y }: Point): Point {
  if (!lastShot) throw stalePoint();
  if (lastShot === 'several') {
    throw new BrowserError(
      'INVALID_ARGS',
      'The latest screenshot has several images, so a point could be in any.',
      TAKE_ANOTHER,
    );
  }
  const { left, top, width, height, scale } = lastShot;
  if (x >= width || y >= height) {
    throw new BrowserError(
      'INVALID_ARGS',
      `That point is outside the screenshot, which is ${width} by ${height}.`,
      TAKE_ANOTHER,
    );
  }
  return { x: left + x / scale, y: top + y / scale };
}

export function elementAtPixel(page: ReadablePage, pixel: Point): Promise<PageElement> {
  return elementAtPoint(page, inViewport(page, pixel), true);
}

/** What lies at that position in the element. It is what gets the input, and so what the gate judges. */
export async function elementAtPosition(
  page: ReadablePage,
  element: PageElement,
  position: Position | undefined,
): Promise<PageElement> {
  if (!position) return element;
  const { frame, handle } = element;
  const point = await frame.ask('pointIn', { handle, position });
  if ('size' in point) {
    throw new BrowserError(
      'INVALID_ARGS',
      `That position is outside the element, which is ${point.size}.`,
      { hadNoEffect: true },
    );
  }
  const inTab = isObstacle(point) ? point : await pointInTab(page, frame, point);
  if (isObstacle(inTab)) {
    throw obstacleError(page, `That point of ref ${page.tab.refs.refOf(handle)}`, inTab);
  }
  return elementAtPoint(page, inTab);
}

/** Turns a point in a frame into one in the tab's viewport. */
export async function pointInTab(
  page: ReadablePage,
  inner: Frame,
  given: Point,
): Promise<Point | Obstacle> {
  let [frame, point]: [Frame, Point | Obstacle] = [inner, given];
  for (const parent of inner.ancestors) {
    if (isObstacle(point)) break;
    point = await parent.ask('throughFrame', { handle: await ownerOf(page, frame, parent), point });
    frame = parent;
  }
  return point;
}

/** Follows a point of the tab's viewport down through frames. It never enters one that is not granted. */
export async function elementAtPoint(
  page: ReadablePage,
  inTab: Point,
  isFromScreenshot = false,
): Promise<PageElement> {
  let point = inTab;
  let [frame] = await framesOf(page);
  for (;;) {
    const hit = await frame.ask('elementAtPoint', { point, isFromScreenshot });
    if (isObstacle(hit)) {
      throw hit.obstacle === 'stale'
        ? stalePoint()
        : new BrowserError(
            'NOT_ACTIONABLE',
            'That point is off the screen.',
            isFromScreenshot ? TAKE_ANOTHER : { hint: 'Scroll first, or go a shorter way.' },
          );
    }
    if (!hit.isFrame) return { frame, handle: hit.handle, point };
    const child = (await childrenByOwner(page, frame)).get(hit.handle);
    if (!child) {
      throw new BrowserError(
        'POLICY_DENIED',
        'That point is in a frame whose site is not granted.',
      );
    }
    frame = child;
    point = hit.point;
  }
}
