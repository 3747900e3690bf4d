import { MAX_PAGE_TOOLS } from '../../../bridge/protocol/page-tool-limits.ts';
import { abortable } from '../../../bridge/protocol/waiting.ts';
import { type CollectRequest, isObstacle, type Obstacle } from '../../messages/content.ts';
import { type Collected, descendants, type PageNode } from '../../view/nodes.ts';
import { elementOf, followRedrawn, resolveRoot, tentatively } from '../dom/handles.ts';
import { modelContext, ownTools } from '../dom/model-context.ts';
import { atOnce, type Work } from '../dom/work.ts';
import { UniqueLocators } from '../locate/unique-locators.ts';
import { addEffects } from './effects.ts';
import { keepEarlyView, takeEarlyView } from './early-view.ts';
import { mapBeyond } from './offscreen-summary.ts';
import { noteSeen } from './scroll-coverage.ts';
import { mainScroller, positionOf, rootScroller } from './scrolling.ts';
import { Walk } from './walk.ts';

/** From Chrome 160 a page can make the list wait, and a view does not. */
const TOOLS_WAIT_MS = 200;

async function toolNames(): Promise<string[]> {
  const tools = await abortable(ownTools(), AbortSignal.timeout(TOOLS_WAIT_MS)).catch(() => []);
  return tools.slice(0, MAX_PAGE_TOOLS).map(({ name }) => name);
}

function* addLocators(nodes: PageNode[]): Work<void> {
  const locators = yield* UniqueLocators.ofPage();
  for (const node of descendants(nodes)) {
    if (node.kind === 'text' || node.kind === 'block') continue;
    const element = elementOf(node.handle);
    if (element) {
      node.locator =
        node.role === 'frame' ? locators.ofFrame(element) : yield* locators.of(element);
    }
    yield;
  }
}

export function httpStatus(): number | null {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.responseStatus ?? null;
}

export function* collectAll(request: CollectRequest): Work<Collected | Obstacle> {
  const root = resolveRoot(request.root);
  if (!root) return { obstacle: 'stale' };

  const walk = new Walk(request);
  const nodes = yield* walk.run(root);
  if (request.withLocators) yield* addLocators(nodes);
  const scroller = mainScroller('y');
  const isMapped = request.scope === 'screen' && window === top;
  if (isMapped) addEffects(nodes);

  return {
    url: location.href,
    title: document.title,
    httpStatus: httpStatus() ?? undefined,
    mediaType: /^(image|video|audio)\//.test(document.contentType)
      ? document.contentType
      : undefined,
    nodes,
    modal: walk.occlusion?.foundModal ?? false,
    screen: positionOf(scroller, 'y'),
    above: isMapped ? mapBeyond(scroller, 'above') : undefined,
    below: isMapped ? mapBeyond(scroller, 'below') : undefined,
    left: isMapped ? mapBeyond(rootScroller(), 'left') : undefined,
    right: isMapped ? mapBeyond(rootScroller(), 'right') : undefined,
  };
}

/** Reads the screen while a step waits anyway. The next view uses that if the page has stayed as it was. */
export function collectEarly(): void {
  const collected = window === top && tentatively(() => atOnce(collectAll({ scope: 'screen' })));
  if (collected && !isObstacle(collected)) keepEarlyView(collected);
}

/** A screen is read with no pause, so that it shows one moment. */
export async function collect(request: CollectRequest): Promise<Collected | Obstacle> {
  const tools = modelContext() ? await toolNames() : [];
  followRedrawn();
  const isUsual = !request.root && !request.window && !request.isPlain && !request.withLocators;
  const collected = (isUsual && takeEarlyView()) || atOnce(collectAll(request));
  if (isObstacle(collected)) return collected;
  if (window === top && !request.isUnshown) collected.screen.seen = noteSeen(mainScroller('y'));
  return tools.length > 0 ? { ...collected, tools } : collected;
}
