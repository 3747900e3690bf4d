import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Layout } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';
import { DEFAULT_TIMEOUT_MS, type PageCall } from '../access/call.ts';
import { type Capture, heightOf, widthOf } from '../capture/encode-image.ts';
import { concealed } from './mask.ts';

export function screenOf({ viewport }: Layout): Box {
  return { left: 0, top: 0, right: viewport.width, bottom: viewport.height };
}

export function isWithin(inner: Box, outer: Box): boolean {
  const fitsAcross = inner.left >= outer.left && inner.right <= outer.right;
  return fitsAcross && inner.top >= outer.top && inner.bottom <= outer.bottom;
}

async function shoot({ tab }: PageCall, region: Box, layout: Layout): Promise<Capture> {
  const screen = screenOf(layout);
  const options = { format: 'png', optimizeForSpeed: true } as const;
  if (isWithin(region, screen)) {
    return {
      png: (await tab.debugger.send('Page.captureScreenshot', options)).data,
      shows: screen,
    };
  }
  // The clip is in pixels before the person's zoom, and the picture in those of their screen.
  const zoom = await chrome.tabs.getZoom(tab.id);
  const clip = {
    x: (region.left + layout.scroll.x) * zoom,
    y: (region.top + layout.scroll.y) * zoom,
    width: widthOf(region) * zoom,
    height: heightOf(region) * zoom,
    scale: 1 / layout.pixelRatio,
  };
  const { data } = await tab.debugger.send('Page.captureScreenshot', {
    ...options,
    clip,
    captureBeyondViewport: true,
  });
  return { png: data, shows: region };
}

/** Regions are in the viewport's coordinates, and may lie outside it. */
export async function capture(call: PageCall, regions: Box[], layout: Layout): Promise<Capture[]> {
  const { tab } = call;
  const shootAll = async (): Promise<Capture[]> => {
    const captures: Capture[] = [];
    for (const region of regions) captures.push(await shoot(call, region, layout));
    return captures;
  };
  const overdue = new AbortController();
  const timer = setTimeout(
    () =>
      overdue.abort(new BrowserError('DEADLINE', 'Chrome drew no picture of the page in time.')),
    call.timeoutMs ?? DEFAULT_TIMEOUT_MS,
  );
  const signal = AbortSignal.any([call.signal, overdue.signal]);
  try {
    return await concealed(call, () => tab.activity.whilePageResponds(shootAll(), signal));
  } finally {
    clearTimeout(timer);
  }
}
