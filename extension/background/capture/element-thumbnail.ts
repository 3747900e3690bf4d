import { boxesInTab, isWithin, screenOf } from '../page/boxes.ts';
import type { PageElement } from '../page/frame.ts';
import type { ReadablePage } from '../page/page.ts';
import { capture } from '../page/screen-capture.ts';
import { encodeImage } from './encode-image.ts';

const [WIDTH, HEIGHT] = [480, 180];
/** The card does not wait longer for its picture. */
const LIMIT_MS = 2000;

async function takeThumbnail(
  page: ReadablePage,
  { frame, handle, point }: PageElement,
): Promise<string | undefined> {
  const layout = await (frame.ancestors.at(-1) ?? frame).ask('layout', {});
  const screen = screenOf(layout);
  let [box] = await boxesInTab(page, frame, [handle]);
  // A scroll would make a target in pixels stale.
  if (!point && !(box && isWithin(box, screen))) {
    await frame.ask('reveal', { handle });
    [box] = await boxesInTab(page, frame, [handle]);
  }
  if (!box) return undefined;

  const start = (from: number, to: number, size: number, room: number): number =>
    Math.round(Math.max(0, Math.min((from + to - size) / 2, room - size)));
  const left = start(box.left, Math.min(box.right, box.left + WIDTH), WIDTH, screen.right);
  const top = start(box.top, Math.min(box.bottom, box.top + HEIGHT), HEIGHT, screen.bottom);
  const region = {
    left,
    top,
    right: Math.min(screen.right, left + WIDTH),
    bottom: Math.min(screen.bottom, top + HEIGHT),
  };
  const [shot] = await capture({ ...page, timeoutMs: LIMIT_MS }, [region], layout);
  const image = shot && (await encodeImage(shot, region, [{ box }], { format: 'jpeg' }));
  return image && `data:${image.mediaType};base64,${image.data}`;
}

/** An element in its surroundings, outlined, for the person's eyes. Undefined if none can be had. */
export async function thumbnailOf(
  page: ReadablePage,
  element: PageElement,
): Promise<string | undefined> {
  return page.stores.settings.launch?.headless
    ? undefined
    : takeThumbnail(page, element).catch(() => undefined);
}
