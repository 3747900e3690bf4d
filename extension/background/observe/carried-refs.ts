// The refs of a site's header, menus and footer last from one of its pages to the next.
import { mayAct } from '../../risk/controls.ts';
import { mentions } from '../../risk/words.ts';
import type { ControlNode } from '../../view/nodes.ts';
import { pairControls, placeControls } from '../../view/site-controls.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { PageControls } from '../sessions/view-history.ts';
import type { Stitched } from './stitch.ts';

/** What is the same after a reload, a save or a search may well be the page's own content. */
function isOtherPage(before: PageControls, { url, title }: Stitched): boolean {
  const [old, next] = [new URL(before.url), new URL(url)];
  return old.pathname !== next.pathname || (old.search !== next.search && before.title !== title);
}

/** A "Delete" or an "Edit" may leave it to the server or to a script which record it is for. */
function isCommand({ role, name, href = '' }: ControlNode): boolean {
  return mayAct(href, name) || (role === 'button' && mentions('write', name));
}

/** Whether the tab has come to another page of the site since its last screen. */
export function hasRefsToCarry(
  { views: { pageControls }, record }: AgentTab,
  url: string,
): boolean {
  return (
    pageControls !== undefined &&
    pageControls.documentId !== record.documentId &&
    new URL(pageControls.url).origin === new URL(url).origin
  );
}

/**
 * Gives the refs for the first screen of a document, by way of `print`. That is the only time when any
 * is carried over, so a step that follows a navigation in the same call finds the old refs stale.
 */
export function withCarriedRefs(
  tab: AgentTab,
  page: Stitched,
  mayCarry: boolean,
  print: () => string[],
): string[] {
  const {
    refs,
    views,
    record: { documentId },
  } = tab;
  const before = views.pageControls;
  if (before && before.documentId === documentId) return print();

  const placed = placeControls(page.nodes);
  const carried = new Set<number | undefined>();
  if (mayCarry && before && hasRefsToCarry(tab, page.url)) {
    const hasMoved = isOtherPage(before, page);
    for (const [{ ref, wasCarried }, { node }] of pairControls(before.controls, placed)) {
      if (ref === undefined || !(hasMoved || wasCarried) || isCommand(node)) continue;
      if (refs.carry(ref, node.handle)) carried.add(ref);
    }
  }
  const lines = print();
  const controls = placed.map((each) => {
    const ref = refs.knownRefOf(each.node.handle);
    return { ...each, ref, wasCarried: carried.has(ref) };
  });
  views.pageControls = { documentId, url: page.url, title: page.title, controls };
  return lines;
}
