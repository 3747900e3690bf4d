// Chrome detaches the debugger from a tab that holds a frame of another extension, such as a
// password manager's menu.
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Obstacle } from '../../messages/content.ts';
import { nodesUnder } from '../dom/tree.ts';
import { usable } from './fields.ts';

export function evictForeignFrames({ removes }: ContentArgs<'evictForeignFrames'>): null {
  const frames = nodesUnder(document.documentElement)
    .filter((node) => node instanceof HTMLIFrameElement)
    .toArray();
  for (const frame of frames.filter(({ src }) => src.startsWith('chrome-extension:'))) {
    // `srcdoc` outranks `src`, and gives the frame's owner less cause to add another.
    if (removes) frame.remove();
    else frame.srcdoc = '';
  }
  return null;
}

function imitateClick(element: HTMLElement): void {
  const { x, y, width, height } = element.getBoundingClientRect();
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    clientX: x + width / 2,
    clientY: y + height / 2,
  };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    element.dispatchEvent(
      new PointerEvent(type, { ...init, pointerType: 'mouse', isPrimary: true }),
    );
  }
}

/** For when such a frame will not go. Text replaces the selection that `focus` has made. */
export function imitate({ handle, text }: ContentArgs<'imitate'>): Obstacle | null {
  const element = usable(handle, text !== undefined);
  if (!(element instanceof Element)) return element;
  if (text === undefined) imitateClick(element);
  else document.execCommand(text === '' ? 'delete' : 'insertText', false, text);
  return null;
}
