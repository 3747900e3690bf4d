import type { CollectRequest } from '../messages/content.ts';
import type { Box, PageNode, RegionNode } from '../view/nodes.ts';
import { blockOf, forgetItemNumbers } from './blocks.ts';
import { looksClickable } from './clickable.ts';
import { controlNode } from './controls.ts';
import { childrenOf, isFrame, isRendered } from './dom.ts';
import { escapersIn, refreshEscapers } from './escapers.ts';
import { frameSpace, hasArea, intersect, overlaps, viewportBox } from './geometry.ts';
import { handleOf } from './handles.ts';
import { nameOf } from './names.ts';
import { alphaOf, Occlusion } from './occlusion.ts';
import { isControl, isEditingHost, isField, isNativeToggle, isVisual, roleOf } from './roles.ts';
import { overflowIsViewports, positionOf, scrolls } from './scrolling.ts';
import { visibleText } from './visible-text.ts';

/** Deeper structure is flattened, so that what reads the tree may recurse. */
const MAX_TREE_DEPTH = 80;
const MIN_PICTURE_PX = 48;
const MAX_LINE_PX = 45;

/** What an element passes down to its children. */
interface Scope {
  parent: Element;
  out: PageNode[];
  depth: number;
  clip: Box;
  /** Absolute boxes escape the clipping of ancestors that are not positioned. */
  absoluteClip: Box;
  cursor: string;
  showsText: boolean;
  keepsLines: boolean;
  /** Inside a label whose words its control already carries. */
  muted: boolean;
  inControl: boolean;
  inCode: boolean;
  /** Inside a box one line high that flows in its parent's line, such as a badge. */
  inLine: boolean;
  restyled: boolean;
}

/** Turns what is drawn, on the screen or on the whole page, into nodes. */
export class Walk {
  readonly occlusion: Occlusion | undefined;
  readonly #request: CollectRequest;
  readonly #onScreen: boolean;
  readonly #bounds: Box;
  readonly #restyled: WeakSet<Element>;
  readonly #shownByLabel = new Set<Element>();

  constructor(request: CollectRequest) {
    this.#request = request;
    this.#onScreen = request.scope === 'screen';
    this.occlusion = this.#onScreen ? new Occlusion() : undefined;
    this.#restyled = this.#onScreen ? refreshEscapers() : new WeakSet();
    this.#bounds = this.#onScreen
      ? intersect(viewportBox(), request.window ?? viewportBox())
      : { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
    forgetItemNumbers();
  }

  run(root: Element): PageNode[] {
    const out: PageNode[] = [];
    // No scrolling reaches what is parked left of the page.
    const reachable = { ...this.#bounds, left: document.dir === 'rtl' ? -Infinity : -scrollX };
    const clip = this.#onScreen ? this.#bounds : reachable;
    const flags = {
      showsText: true,
      keepsLines: false,
      muted: false,
      inControl: false,
      inCode: false,
      inLine: false,
      restyled: false,
    };
    const scope: Scope = {
      parent: root,
      out,
      depth: 0,
      clip,
      absoluteClip: clip,
      cursor: 'auto',
      ...flags,
    };

    const stack: { nodes: Iterator<Node>; scope: Scope }[] = [{ nodes: [root].values(), scope }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.nodes.next();
      if (next.done) stack.pop();
      else if (next.value instanceof Text) this.#visitText(next.value, top.scope);
      else if (next.value instanceof Element) {
        const inner = this.#visitElement(next.value, top.scope);
        if (inner) {
          stack.push({ nodes: drawnChildren(next.value)[Symbol.iterator](), scope: inner });
        }
      }
    }
    return out;
  }

  #visitText(node: Text, scope: Scope): void {
    const { out } = scope;
    if (!scope.showsText || scope.muted) return;
    if (!scope.inCode && !node.data.trim()) {
      if (out.length > 0 && out.at(-1)?.kind !== 'block') out.push({ kind: 'text', text: ' ' });
      return;
    }
    const shown = node.data.trim()
      ? visibleText(node, scope.clip)
      : { text: node.data, box: undefined };
    if (!shown) return;
    const covered = (shown.box && this.occlusion?.isCovered(scope.parent, shown.box)) || undefined;
    const lines = scope.keepsLines && !scope.inCode ? shown.text.split('\n') : [shown.text];
    lines.forEach((text, index) => {
      if (index > 0) out.push({ kind: 'block', role: 'group', children: [] });
      out.push({ kind: 'text', text, covered });
    });
  }

  /** Whether nothing of an element or its descendants can be in view. It reads no style. */
  #isOutOfView(element: Element, box: DOMRect, scope: Scope, restyled: boolean): boolean {
    const view = this.#bounds;
    if (!this.#onScreen || !hasArea(box) || overlaps(box, view)) return false;
    const isBefore = box.bottom <= view.top + 1 || box.right <= view.left + 1;
    if (isBefore) {
      const { left, top } = box;
      const spill = {
        left,
        top,
        right: left + element.scrollWidth,
        bottom: top + element.scrollHeight,
      };
      if (overlaps(spill, scope.clip)) return false;
    }
    return !escapersIn(element, restyled).some((each) =>
      overlaps(each.getBoundingClientRect(), view),
    );
  }

  /** Adds what the element itself stands for. Returns its children's scope, if they count. */
  #visitElement(element: Element, outer: Scope): Scope | undefined {
    const box = element.getBoundingClientRect();
    const restyled = outer.restyled || this.#restyled.has(element);
    if (this.#isOutOfView(element, box, outer, restyled) || !isRendered(element)) return undefined;
    const style = getComputedStyle(element);
    // A see-through field is the real control over a styled stand-in.
    if (isWipedOut(style) && !isField(element)) return undefined;

    const scope = this.#scopeInside(element, box, style, { ...outer, restyled });
    const ownClip = this.#clipAround(element, style, outer);
    const isShown = style.visibility === 'visible' && overlaps(box, ownClip);
    const shownBox = isShown ? intersect(firstLineBox(element, box, ownClip), ownClip) : undefined;
    const enter = (node: Exclude<PageNode, { kind: 'text' }>): void => {
      scope.out.push(node);
      if (scope.depth >= MAX_TREE_DEPTH) return;
      scope.out = node.children;
      scope.depth += 1;
    };

    const role = roleOf(element);
    const block =
      outer.inLine && scope.inLine && !/^(heading|row|table|grid)$/.test(role)
        ? undefined
        : blockOf(element, role, style);
    const controlRole = shownBox && this.#controlRole(element, role, box, style, outer);
    // A row or a cell keeps its place in the table, with its ref at its start.
    const leadsBlock =
      controlRole === 'clickable' && (block?.role === 'row' || block?.role === 'cell');
    if (block) enter(block);
    else if (style.display !== 'inline' && style.display !== 'contents') {
      scope.out.push({ kind: 'text', text: ' ' });
    }

    if (isFrame(element)) {
      if (shownBox) scope.out.push(this.#frameNode(element, shownBox));
      return undefined;
    }
    if (shownBox && controlRole) {
      const node = {
        ...controlNode(element, controlRole),
        covered: this.#covered(element, shownBox),
      };
      if (leadsBlock) scope.out.push({ ...node, name: '' });
      else enter(node);
      scope.inControl ||= controlRole !== 'clickable' && !isVisual(controlRole);
    } else if (shownBox) {
      const region = regionOf(element, role, style);
      if (region) enter({ ...region, covered: this.#covered(element, shownBox) });
      if (element instanceof HTMLLabelElement) {
        scope.muted ||= this.#visitLabel(element, shownBox, scope);
      }
    }
    const isLeaf =
      isField(element) || isEditingHost(element) || element.matches('canvas, video, audio');
    return isLeaf || style.contentVisibility === 'hidden' ? undefined : scope;
  }

  #covered(element: Element, box: Box): true | undefined {
    return this.occlusion?.isCovered(element, box) || undefined;
  }

  #clipAround(element: Element, style: CSSStyleDeclaration, outer: Scope): Box {
    const { position } = style;
    if (position === 'fixed') return this.#onScreen ? this.#bounds : viewportBox();
    if (position !== 'absolute') return outer.clip;
    return element.matches(':popover-open, :modal') ? this.#bounds : outer.absoluteClip;
  }

  #scopeInside(element: Element, box: Box, style: CSSStyleDeclaration, outer: Scope): Scope {
    let clip = this.#clipAround(element, style, outer);
    const clips =
      style.overflow !== 'visible' && style.display !== 'inline' && style.display !== 'contents';
    if (clips && !overflowIsViewports(element)) {
      const edges = {
        ...(style.overflowX === 'visible'
          ? { left: -Infinity, right: Infinity }
          : { left: box.left, right: box.right }),
        ...(style.overflowY === 'visible'
          ? { top: -Infinity, bottom: Infinity }
          : { top: box.top, bottom: box.bottom }),
      };
      // The whole page includes what scrolling would show, but not what is folded away.
      const isOpen = !this.#onScreen && overlaps(edges, clip);
      clip = isOpen ? this.#bounds : intersect(clip, edges);
    }
    const isPositioned = style.position !== 'static' || style.transform !== 'none';
    const hasInk = alphaOf(style.color) > 0 || style.backgroundClip === 'text';
    return {
      ...outer,
      parent: element,
      clip,
      absoluteClip: isPositioned ? clip : outer.absoluteClip,
      cursor: style.cursor,
      showsText: style.visibility === 'visible' && hasInk,
      keepsLines: style.whiteSpaceCollapse !== 'collapse',
      inCode: outer.inCode || element.localName === 'pre',
      inLine:
        (outer.inLine || style.display.startsWith('inline-')) && box.bottom - box.top < MAX_LINE_PX,
    };
  }

  #controlRole(
    element: Element,
    role: string,
    box: DOMRect,
    style: CSSStyleDeclaration,
    outer: Scope,
  ): string | undefined {
    if (isControl(element, role)) return this.#shownByLabel.has(element) ? undefined : role;
    const evidence = {
      style,
      box,
      parentCursor: outer.cursor,
      probeEvent: this.#request.probeEvent,
    };
    if (!outer.inControl && !outer.muted && looksClickable(element, evidence)) {
      return isVisual(role) ? role : 'clickable';
    }
    if (!isVisual(role)) return undefined;
    const isLarge = Math.min(box.width, box.height) >= MIN_PICTURE_PX;
    return role !== 'img' || isLarge || nameOf(element, role) ? role : undefined;
  }

  /** Returns whether the label's words would only repeat its control's name. */
  #visitLabel(label: HTMLLabelElement, shownBox: Box, scope: Scope): boolean {
    const { control } = label;
    if (!control) return false;
    const isDrawn =
      control.checkVisibility({ visibilityProperty: true }) &&
      hasArea(control.getBoundingClientRect());
    const standsIn = !isDrawn && (isNativeToggle(control) || control.matches('[type=file]'));
    if (standsIn && !this.#shownByLabel.has(control)) {
      this.#shownByLabel.add(control);
      scope.out.push({
        ...controlNode(control, roleOf(control)),
        covered: this.#covered(label, shownBox),
      });
    }
    const isInView = standsIn || (isDrawn && overlaps(control.getBoundingClientRect(), scope.clip));
    const isShort =
      label.textContent.length < 150 && !label.querySelector('a, button, [aria-hidden]');
    return isInView && isShort && !control.matches('[aria-label], [aria-labelledby]');
  }

  #frameNode(frame: HTMLIFrameElement, shownBox: Box): RegionNode {
    const { x, y, scaleX, scaleY } = frameSpace(frame);
    const source = URL.parse(frame.src)?.origin.replace('null', '');
    const name = nameOf(frame, 'frame');
    const handle = handleOf(frame, 'frame', name);
    return {
      kind: 'region',
      handle,
      role: 'frame',
      name: [name, source].filter(Boolean).join(' '),
      states: [],
      covered: this.#covered(frame, shownBox),
      window: {
        left: (shownBox.left - x) / scaleX,
        top: (shownBox.top - y) / scaleY,
        right: (shownBox.right - x) / scaleX,
        bottom: (shownBox.bottom - y) / scaleY,
      },
      children: [],
    };
  }
}

function drawnChildren(element: Element): Iterable<Node> {
  if (element instanceof HTMLDetailsElement && !element.open) {
    return element.querySelectorAll(':scope > summary');
  }
  return childrenOf(element);
}

function isWipedOut(style: CSSStyleDeclaration): boolean {
  const clip = style.getPropertyValue('clip');
  const isClippedAway = /^rect\((?:[01]px,? ?){4}\)$/.test(clip) && style.position !== 'static';
  return style.opacity === '0' || isClippedAway || /^inset\((50|100)%\)$/.test(style.clipPath);
}

/** The middle of a link that wraps may be empty, so one of its lines stands for it. */
function firstLineBox(element: Element, box: Box, clip: Box): Box {
  const lines = element.getClientRects();
  return lines.length > 1 ? ([...lines].find((line) => overlaps(line, clip)) ?? box) : box;
}

function regionOf(
  element: Element,
  role: string,
  style: CSSStyleDeclaration,
): RegionNode | undefined {
  const states = (['y', 'x'] as const)
    .filter((axis) => scrolls(element, axis, style))
    .map((axis) => {
      const { index, count } = positionOf(element, axis);
      return `${axis === 'x' ? 'sideways' : 'screen'} ${index} of ${count}`;
    });
  const isDialog = role === 'dialog' || role === 'alertdialog';
  if (!isDialog && states.length === 0) return undefined;
  const kind = isDialog ? 'dialog' : 'scrollable';
  const name = element.matches('[aria-label], [aria-labelledby]') ? nameOf(element, kind) : '';
  return {
    kind: 'region',
    handle: handleOf(element, kind, name),
    role: kind,
    name,
    states,
    children: [],
  };
}
