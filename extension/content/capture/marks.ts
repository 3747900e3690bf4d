// For a screenshot, the worker adds a style sheet that goes by these marks.
import type { ContentArgs } from '../../messages/content-methods.ts';
import { TARGET_MARK } from '../../messages/persons-input.ts';
import { elementOf } from '../dom/handles.ts';
import { isSecret } from '../dom/secrets.ts';
import { isFrame, nextFrame, nodesUnder, shadowRootOf } from '../dom/tree.ts';

const undoByAttribute = new Map<string, () => void>();

function allElements(): Element[] {
  return nodesUnder(document.documentElement)
    .filter((node) => node instanceof Element)
    .toArray();
}

export async function mark({ attribute, shownFrames, css }: ContentArgs<'mark'>): Promise<null> {
  // On a card, the outline of an earlier target would point at the wrong thing.
  for (const animation of document.getAnimations()) {
    if (animation.id === TARGET_MARK) animation.cancel();
  }
  const elements = allElements();
  const frames = shownFrames.flatMap((handle) => elementOf(handle) ?? []);
  const fields = elements.filter(isSecret);
  for (const frame of frames) frame.setAttribute(attribute, 'shown');
  for (const field of fields) field.setAttribute(attribute, 'secret');
  // The worker's sheet stops at shadow roots.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  const roots = elements.flatMap((element) => shadowRootOf(element) ?? []);
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  undoByAttribute.set(attribute, () => {
    for (const element of [...frames, ...fields]) element.removeAttribute(attribute);
    for (const root of roots) {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
    }
  });
  // A cross-site frame is drawn by its own process, and the shot takes whatever that drew last.
  if (window !== top && fields.length > 0) {
    await nextFrame();
    await nextFrame();
  }
  return null;
}

export function isCoverWhole({ attribute }: ContentArgs<'isCoverWhole'>): boolean {
  return allElements()
    .filter((each) => isSecret(each) || (isFrame(each) && each.getAttribute(attribute) !== 'shown'))
    .every((element) => getComputedStyle(element).filter === 'contrast(0)');
}

export function unmark({ attribute }: ContentArgs<'unmark'>): null {
  undoByAttribute.get(attribute)?.();
  undoByAttribute.delete(attribute);
  return null;
}
