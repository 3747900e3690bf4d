import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Layout } from '../../messages/content.ts';
import type { Box } from '../../view/nodes.ts';
import { DEFAULT_TIMEOUT_MS } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { heightOf, isWithin, screenOf, widthOf } from './boxes.ts';
import { masked } from './mask.ts';
import type { ReadablePage } from './page.ts';

/** Pixels as Chrome gave them, with the part of the page that they show. */
export interface Capture {
  png: string;
  shows: Box;
}

async function shoot({ tab }: ReadablePage, region: Box, layout: Layout): Promise<Capture> {
  const screen = screenOf(layout);
  const options = { format: 'png', optimizeForSpeed: true } as const;
  if (isWithin(region, screen)) {
    return {
      png: (await debuggerOf(tab).send('Page.captureScreenshot', options)).data,
      shows: screen,
    };
  }
  // The clip is in pixels before the person's zoom, and the picture in those of their screen.
  const zoom = await browser.tabs.getZoom(tab.id);
  const clip = {
    x: (region.left + layout.scroll.x) * zoom,
    y: (region.top + layout.scroll.y) * zoom,
    width: widthOf(region) * zoom,
    height: heightOf(region) * zoom,
    scale: 1 / layout.pixelRatio,
  };
  const { data } = await debuggerOf(tab).send('Page.captureScreenshot', {
    ...options,
    clip,
    captureBeyondViewport: true,
  });
  return { png: data, shows: region };
}

/** Regions are in the viewport's coordinates, and may lie outside it. */
export async function capture(
  page: ReadablePage,
  regions: Box[],
  layout: Layout,
): Promise<Capture[]> {
  const { tab } = page;
  const shootAll = async (): Promise<Capture[]> => {
    const captures: Capture[] = [];
    for (const region of regions) captures.push(await shoot(page, region, layout));
    return captures;
  };
  const overdue = new AbortController();
  const timer = setTimeout(
    () =>
      overdue.abort(new BrowserError('DEADLINE', 'Chrome drew no picture of the page in time.')),
    page.timeoutMs ?? DEFAULT_TIMEOUT_MS,
  );
  const signal = AbortSignal.any([page.signal, overdue.signal]);
  try {
    return await masked(page, () => tab.activity.whilePageResponds(shootAll(), signal));
  } finally {
    clearTimeout(timer);
  }
}
