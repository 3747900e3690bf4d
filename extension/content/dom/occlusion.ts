import type { Box } from '../../view/nodes.ts';
import { areaOf, intersect, probePoints, viewportBox } from './geometry.ts';
import { alphaOf } from './text-visibility.ts';
import { contains, elementAt, selfAndAncestors } from './tree.ts';

const BACKDROP_SHARE = 0.95;
const MIN_HIDING_ALPHA = 0.85;
const MIN_DIMMING_ALPHA = 0.05;

/** How much of what lies beneath it an element hides, from 0 to 1. */
function opacityOf(element: Element): number {
  const style = getComputedStyle(element);
  const isPicture =
    element.matches('img, video, iframe') || style.backgroundImage.startsWith('url');
  const isBlurring = style.backdropFilter !== 'none';
  return (isPicture || isBlurring ? 1 : alphaOf(style.backgroundColor)) * Number(style.opacity);
}

function isBackdrop(element: Element): boolean {
  const viewport = viewportBox();
  const share = areaOf(intersect(element.getBoundingClientRect(), viewport)) / areaOf(viewport);
  if (share < BACKDROP_SHARE || opacityOf(element) < MIN_DIMMING_ALPHA) return false;
  return selfAndAncestors(element).some((each) => getComputedStyle(each).position === 'fixed');
}

/** Only a dialog, or what fills the whole screen, can shut off the rest of a page. */
export function topModal(): Element | undefined {
  const modals = document.fullscreenElement
    ? document.querySelectorAll(':modal')
    : document.getElementsByTagName('dialog');
  return [...modals].findLast((each) => each.matches(':modal'));
}

/** Finds, for one walk, what is painted over. */
export class Occlusion {
  /** Whether something was found under a dialog or a backdrop that fills the screen. */
  foundModal = false;
  readonly #modal = topModal();

  isCovered(element: Element, box: Box): boolean {
    if (this.#modal && !contains(this.#modal, element)) return (this.foundModal = true);
    const [centre, ...others] = probePoints(box);
    const cover = centre && this.#coverAt(element, centre.x, centre.y);
    if (!cover) return false;
    if (cover === 'backdrop') return (this.foundModal = true);
    return others.every(({ x, y }) => this.#coverAt(element, x, y));
  }

  /** Whether a press in the middle of the box would go to the element, or to something in it. */
  isOnTop(element: Element, box: Box): boolean {
    const [centre] = probePoints(box);
    return !this.#modal && centre !== undefined && contains(element, elementAt(centre.x, centre.y));
  }

  #coverAt(element: Element, x: number, y: number): 'backdrop' | 'opaque' | undefined {
    const top = elementAt(x, y);
    if (!top || top === element || contains(element, top) || contains(top, element)) {
      return undefined;
    }

    // Stop at the first layer that the element belongs to: it is what the element is drawn on.
    const stack = [
      ...selfAndAncestors(top).filter((each) => each.getRootNode() !== document),
      ...document.elementsFromPoint(x, y),
    ];
    const beneath = stack.findIndex((each) => contains(each, element) || contains(element, each));
    const layers = beneath === -1 ? stack : stack.slice(0, beneath);
    if (layers.some(isBackdrop)) return 'backdrop';
    // What lets the pointer through is missing from the stack, so its place there is unknown.
    if (getComputedStyle(element).pointerEvents === 'none') return undefined;
    return layers.some((layer) => opacityOf(layer) >= MIN_HIDING_ALPHA) ? 'opaque' : undefined;
  }
}
