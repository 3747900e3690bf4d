// Targets that are given in pixels of a screenshot.
import type { Image } from '../../../bridge/protocol/captures.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isObstacle, type Point } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';
import type { PageElement } from './frame.ts';
import { childrenByOwner, framesOf, ignoreStale, readableFrames } from './frames.ts';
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

/** Follows the point down through frames. It never enters one that is not granted. */
export async function elementAtPixel(page: ReadablePage, pixel: Point): Promise<PageElement> {
  let point = inViewport(page, pixel);
  let [frame] = await framesOf(page);
  for (;;) {
    const hit = await frame.ask('elementAtPoint', { point });
    if (isObstacle(hit)) {
      throw hit.obstacle === 'stale'
        ? stalePoint()
        : new BrowserError('NOT_ACTIONABLE', 'That point is off the screen.', TAKE_ANOTHER);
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
