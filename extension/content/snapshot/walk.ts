import type { CollectRequest } from '../../messages/content.ts';
import type { Box, PageNode } from '../../view/nodes.ts';
import type { ClickEvidence } from '../dom/clickable.ts';
import { editorContainer, editorIn, editorOf, isHelperField } from '../dom/editors.ts';
import {
  drawnBox,
  hasArea,
  intersect,
  liesWithin,
  overlaps,
  viewportBox,
} from '../dom/geometry.ts';
import {
  isControl,
  isEditingHost,
  isField,
  isNativeToggle,
  isVisual,
  roleOf,
} from '../dom/roles.ts';
import { CELLS } from '../dom/table-grid.ts';
import { generatedText, isWipedOut } from '../dom/text-visibility.ts';
import { isFrame, isRendered } from '../dom/tree.ts';
import { visibleText } from '../dom/visible-text.ts';
import type { Work } from '../dom/work.ts';
import { blockOf, forgetItemNumbers } from './blocks.ts';
import { givenRoleOf } from './control-roles.ts';
import { controlNode, editorNode } from './controls.ts';
import { Occlusion } from '../dom/occlusion.ts';
import { frameNode, regionOf } from './regions.ts';
import { clipAround, isOneLine, reachableIn, rootScope, type Scope, scopeInside } from './scope.ts';
import { RowFilter } from './row-filter.ts';
import { ScreenFinder } from './screen-finder.ts';
import { inSeenOrder, type PlacedBlock } from './seen-order.ts';
import { type Repeat, repeatNode, SpanningCells } from './spanning-cells.ts';
import { missingRowsOf } from './tables.ts';

/** Deeper structure is flattened, so that what reads the tree may recurse. */
const MAX_TREE_DEPTH = 80;
/** Chrome's parser nests no deeper. Below it, the probes whose cost grows with depth are left out. */
const MAX_PROBED_NESTING = 512;

/** Turns what is drawn, on the screen or on the whole page, into nodes. */
export class Walk {
  readonly occlusion: Occlusion | undefined;
  readonly #request: CollectRequest;
  readonly #onScreen: boolean;
  readonly #bounds: Box;
  readonly #finder: ScreenFinder | undefined;
  readonly #rowFilter: RowFilter | undefined;
  readonly #shownByLabel = new Set<Element>();
  readonly #spanningCells = new SpanningCells();
  /** Each of Chrome's hit tests goes through all the rows of a list, so one serves a whole row. */
  #clearRow: { element: Element; box: Box } | undefined;

  constructor(request: CollectRequest) {
    this.#request = request;
    this.#onScreen = request.scope === 'screen';
    this.occlusion = this.#onScreen ? new Occlusion() : undefined;
    this.#bounds = this.#onScreen
      ? intersect(viewportBox(), request.window ?? viewportBox())
      : { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
    this.#finder = this.#onScreen ? new ScreenFinder(this.#bounds) : undefined;
    this.#rowFilter = request.find === undefined ? undefined : new RowFilter(request.find);
    forgetItemNumbers();
  }

  *run(given: Element): Work<PageNode[]> {
    const root = editorOf(given)?.container ?? given;
    const scope = rootScope(root, { onScreen: this.#onScreen, bounds: this.#bounds });
    const stack: { nodes: Iterator<Node | Repeat | PlacedBlock>; scope: Scope }[] = [
      { nodes: [root].values(), scope },
    ];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      // The page may have been scrolled during a pause.
      if (yield top.scope.parent) Object.assign(scope.clip, reachableIn(root, this.#bounds));
      const next = top.nodes.next();
      if (next.done) {
        if (top.scope.trailer) top.scope.out.push(top.scope.trailer);
        stack.pop();
      } else if (next.value instanceof Text) this.#visitText(next.value, top.scope);
      else if (next.value instanceof Element) {
        const inner = this.#visitElement(next.value, top.scope);
        if (inner) {
          stack.push({
            nodes: this.#childrenOf(next.value, inner)[Symbol.iterator](),
            scope: inner,
          });
        }
      } else if ('repeats' in next.value) this.#visitRepeat(next.value, top.scope);
      else if ('parts' in next.value) {
        const out: PageNode[] = [];
        top.scope.out.push({ kind: 'block', role: next.value.role, children: out });
        stack.push({
          nodes: next.value.parts.values(),
          scope: { ...top.scope, out, trailer: undefined },
        });
      }
    }
    return scope.out;
  }

  #childrenOf(element: Element, scope: Scope): Iterable<Node | Repeat | PlacedBlock> {
    if (element instanceof HTMLDetailsElement && !element.open) {
      return element.querySelectorAll(':scope > summary');
    }
    const isRow = element.localName === 'tr' || element.role === 'row';
    return (
      (isRow && this.#spanningCells.partsOf(element)) ||
      this.#finder?.childrenNear(element, scope) ||
      inSeenOrder(element, scope.style ?? getComputedStyle(element))
    );
  }

  /** The cells of a column that is off screen are left out in every row. */
  #visitRepeat(repeat: Repeat, { out, parent }: Scope): void {
    const { left, right } = repeat.repeats?.getBoundingClientRect() ?? this.#bounds;
    const { top, bottom } = parent.getBoundingClientRect();
    if (overlaps({ left, top, right, bottom }, this.#bounds)) out.push(repeatNode(repeat));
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
    const { box } = shown;
    const isInClear = box && scope.clearBox && liesWithin(box, scope.clearBox);
    const covered = box && !isInClear ? this.#covered(scope.parent, box) : undefined;
    const lines = scope.keepsLines && !scope.inCode ? shown.text.split('\n') : [shown.text];
    lines.forEach((text, index) => {
      if (index > 0) out.push({ kind: 'block', role: 'group', children: [] });
      out.push({ kind: 'text', text, covered, isStruck: scope.isStruck || undefined });
    });
  }

  /** Adds what the element itself stands for. Returns its children's scope, if they count. */
  #visitElement(element: Element, outer: Scope): Scope | undefined {
    const { editor: around } = outer;
    if (around && (element === around.field || element.matches(around.library.drawing))) {
      return undefined;
    }
    const drawn = editorContainer(element) ?? element;
    const box = drawnBox(drawn);
    if (this.#finder?.isAway(element, box, outer) || !isRendered(element)) return undefined;
    if (!outer.inNamed && this.#rowFilter?.cannotMatch(element)) return undefined;
    const style = getComputedStyle(element);
    // A see-through field is the real control over a styled stand-in.
    if ((isWipedOut(style) && !isField(element)) || isHelperField(element)) {
      if (element.matches(CELLS)) outer.out.push(repeatNode({ repeats: undefined }));
      return undefined;
    }

    const scope = scopeInside(element, box, style, outer);
    Object.assign(scope, this.#finder?.inside(element, outer));
    const ownClip = clipAround(element, style, outer);
    const isShown = style.visibility === 'visible' && overlaps(box, ownClip);
    const shownBox = (): Box => intersect(firstLineBox(element, box, ownClip), ownClip);
    if (
      isShown &&
      this.#finder?.isLoneRow(element, box) &&
      this.occlusion?.isOnTop(element, shownBox())
    ) {
      this.#clearRow = { element, box: shownBox() };
    }
    const enter = (node: Exclude<PageNode, { kind: 'text' }>): void => {
      scope.out.push(node);
      if (scope.depth >= MAX_TREE_DEPTH) return;
      scope.out = node.children;
      scope.depth += 1;
    };

    const editor = editorIn(element);
    if (editor) {
      const node = isShown && editorNode(editor, this.#onScreen ? ownClip : undefined);
      const children = node ? [{ ...node, covered: this.#covered(element, shownBox()) }] : [];
      scope.out.push({ kind: 'block', role: 'group', children });
      return { ...scope, editor };
    }

    const role = roleOf(element);
    const block =
      outer.inLine && scope.inLine && !/^(heading|row|table|grid)$/.test(role)
        ? undefined
        : blockOf(element, role, style);
    const controlRole =
      isShown &&
      this.#controlRole(element, role, { box, style, parentCursor: outer.cursor }, scope);
    // A row or a cell keeps its place in the table, with its ref at its start.
    const leadsBlock =
      controlRole === 'clickable' && (block?.role === 'row' || block?.role === 'cell');
    if (block?.role === 'table' && !this.#onScreen) block.missing = missingRowsOf(element);
    if (block?.role === 'cell' && !liesWithin(box, ownClip)) {
      block.isCut = element.textContent.trim() !== '';
      block.goesOn = endsBelow(element, ownClip);
    }
    if (block) enter(block);
    else if (style.display !== 'inline' && style.display !== 'contents') {
      scope.out.push({ kind: 'text', text: ' ' });
    }

    if (isFrame(element)) {
      if (isShown) {
        const covered = this.#covered(element, shownBox());
        scope.out.push({ ...frameNode(element, shownBox()), covered });
      }
      return undefined;
    }
    if (controlRole) {
      const controlBox = shownBox();
      const covered = this.#covered(drawn, controlBox);
      const node = { ...controlNode(element, controlRole, () => scope.background), covered };
      if (leadsBlock) scope.out.push({ ...node, name: '', nameFrom: undefined });
      else enter(node);
      scope.inNamed = true;
      scope.inControl ||= controlRole !== 'clickable' && !isVisual(controlRole);
      if (scope.inControl && !covered && isOneLine(controlBox)) scope.clearBox = controlBox;
    } else if (isShown) {
      const region = regionOf(element, role, style, this.#onScreen);
      if (region) enter({ ...region, covered: this.#covered(element, shownBox()) });
      if (element instanceof HTMLLabelElement) {
        scope.muted ||= this.#visitLabel(element, shownBox(), scope);
      }
    }
    if (isLeaf(element, scope) || style.contentVisibility === 'hidden') return undefined;
    if (isShown && scope.showsText && !scope.muted && scope.nesting <= MAX_PROBED_NESTING) {
      this.#addGeneratedText(element, shownBox, scope);
    }
    return scope;
  }

  #addGeneratedText(element: Element, shownBox: () => Box, scope: Scope): void {
    const [before, after] = (['::before', '::after'] as const).map(
      (pseudo): PageNode | undefined => {
        const text = generatedText(element, pseudo);
        if (!text) return undefined;
        return { kind: 'text', text, covered: this.#covered(element, shownBox()) };
      },
    );
    if (before) scope.out.push(before);
    scope.trailer = after;
  }

  #covered(element: Element, box: Box): true | undefined {
    const row = this.#clearRow;
    if (row && liesWithin(box, row.box) && row.element.contains(element)) return undefined;
    return this.occlusion?.isCovered(element, box) || undefined;
  }

  #controlRole(
    element: Element,
    role: string,
    evidence: Omit<ClickEvidence, 'asksPage'>,
    scope: Scope,
  ): string | undefined {
    if (isControl(element, role)) return this.#shownByLabel.has(element) ? undefined : role;
    const asksPage = !this.#request.isPlain && scope.nesting <= MAX_PROBED_NESTING;
    return givenRoleOf(element, role, { ...evidence, asksPage }, scope);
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
    const isRenamed = [control, label].some((each) =>
      each.matches('[aria-label], [aria-labelledby]'),
    );
    return isInView && isShort && !isRenamed;
  }
}

/** Inside a control, the strokes of a drawing are many, and none of them is a word or a control. */
function isIcon(element: Element, { inControl }: Scope): boolean {
  return (
    inControl &&
    element instanceof SVGSVGElement &&
    !element.querySelector('text, foreignObject, a, [role]')
  );
}

function isLeaf(element: Element, scope: Scope): boolean {
  if (isField(element) || isEditingHost(element)) return true;
  return element.matches('canvas, video, audio') || isIcon(element, scope);
}

/** The middle of a link that wraps may be empty, so one of its lines stands for it. */
function firstLineBox(element: Element, box: Box, clip: Box): Box {
  const lines = element.getClientRects();
  return lines.length > 1 ? ([...lines].find((line) => overlaps(line, clip)) ?? box) : box;
}

function endsBelow(cell: Element, clip: Box): boolean {
  const last = [...cell.querySelectorAll('*')].findLast(
    (each) => each.checkVisibility() && each.textContent.trim(),
  );
  return last !== undefined && last.getBoundingClientRect().top >= clip.bottom - 1;
}
