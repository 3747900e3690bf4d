import { randomUUID } from 'node:crypto';
import type { Step } from '../bridge/protocol/steps.ts';
import type { FrameTape } from '../extension/view/frames.ts';
import { readSettings } from '../plugin/config/config.ts';
import { type CallLimits, limitsOf } from '../plugin/engine/browser-channel.ts';
import { Engine } from '../plugin/engine/engine.ts';
import { type DomTape, replayDomTape } from './replay.ts';

export { type DomTape, type Replay, replayDomTape, type StageStats } from './replay.ts';

export interface CaptureOptions {
  url: string;
  /** A view is recorded after the page opens, and after each of these. */
  steps?: Step[];
  /** The plugin's config keys. With none, it is your own Chrome, which asks as usual. */
  config?: unknown;
}

export async function captureDomTape({
  url,
  steps = [],
  config,
}: CaptureOptions): Promise<DomTape> {
  const engine = new Engine(readSettings(config));
  const session = engine.session({ name: `tape:${randomUUID()}`, label: 'Diagnostics' });
  const limits = (): CallLimits => limitsOf(engine.settings.config.toolTimeoutMs);
  const tape: DomTape = { format: 1, views: [] };
  try {
    for (const step of [undefined, ...steps]) {
      await (step
        ? session.call('page.act', { steps: [step] }, limits())
        : session.call('tab.open', { url }, limits()));
      const view = await session.call('page.tape', {}, limits());
      tape.views.push({ ...view, frame: view.frame as FrameTape });
    }
  } finally {
    await engine.close();
  }
  const { views } = replayDomTape(tape);
  return {
    ...tape,
    views: tape.views.map((view, index) => ({ ...view, diff: views[index]?.diff })),
  };
}
