import { collapse } from '../../bridge/protocol/text.ts';
import { type BlockNode, type ControlNode, descendants, type PageNode } from './nodes.ts';

/** A longer name is the control's whole content, which reads better as the text that it is. */
export const MAX_NAME_CHARS = 150;

const MAX_LABEL_CHARS = 40;
const MAX_SPINNERS = 3;

type Pass = (node: PageNode) => PageNode[];

/** Children first, so that each pass sees what is left of them. What it does not change is not copied. */
function apply(pass: Pass, nodes: PageNode[]): PageNode[] {
  let changed: PageNode[] | undefined;
  nodes.forEach((node, at) => {
    const children = node.kind === 'text' ? undefined : apply(pass, node.children);
    const isSame = node.kind === 'text' || !children || children === node.children;
    const result = pass(isSame ? node : { ...node, children });
    if (result.length !== 1 || result[0] !== node) changed ??= nodes.slice(0, at);
    if (changed) for (const each of result) changed.push(each);
  });
  return changed ?? nodes;
}

function textOf(nodes: PageNode[]): string {
  const parts = [...descendants(nodes)].map((node) => (node.kind === 'text' ? node.text : ''));
  return collapse(parts.join(' '));
}

function struckTextOf(nodes: PageNode[]): string {
  return textOf([...descendants(nodes)].filter((node) => node.kind === 'text' && node.isStruck));
}

const squeeze = (text: string): string => collapse(text).replaceAll(' ', '').toLowerCase();

function controlsIn(nodes: PageNode[]): ControlNode[] {
  return [...descendants(nodes)].filter((node) => node.kind === 'control');
}

/** The text that is in no control. */
function ownText(nodes: PageNode[]): string {
  return textOf(apply((child) => (child.kind === 'control' ? [] : [child]), nodes));
}

/** Or a cell under a toast would read as empty. A row that is covered whole is left out. */
const markCoveredCells: Pass = (node) => {
  if (node.kind !== 'block' || node.role !== 'row') return [node];
  const hasText = (nodes: PageNode[], isCovered: boolean): boolean =>
    [...descendants(nodes)].some(
      (each) => each.kind === 'text' && each.text.trim() && (each.covered ?? false) === isCovered,
    );
  const showsSome = (): boolean =>
    hasText(node.children, false) || controlsIn(node.children).some(({ covered }) => !covered);
  if (!hasText(node.children, true) || !showsSome()) return [node];
  const mark: Pass = (cell) =>
    cell.kind === 'block' && cell.role === 'cell' && hasText(cell.children, true)
      ? [{ ...cell, isCovered: true }]
      : [cell];
  return [{ ...node, children: apply(mark, node.children) }];
};

/** Under a modal nothing is of use. Under a banner, a control is still worth knowing of. */
function dropCovered(modal: boolean): Pass {
  return (node) => {
    if (node.kind === 'block' || !node.covered) return [node];
    if (node.kind === 'text') return [];
    if (modal) return node.role === 'frame' ? [] : node.children;
    return [{ ...node, states: [...node.states, 'covered'] }];
  };
}

/** A clickable with no role and no text of its own is only a wrapper around real controls. */
const unwrapWeakControls: Pass = (node) => {
  if (node.kind !== 'control' || node.role !== 'clickable') return [node];
  const holdsControls = controlsIn(node.children).some(({ role }) => role !== 'img');
  if (!holdsControls) return [node];
  const text = squeeze(ownText(node.children));
  if (!text) return node.looks ? [{ ...node, name: '' }] : node.children;
  const isShortName = text === squeeze(node.name) && node.name.length <= MAX_LABEL_CHARS;
  return isShortName ? [node] : [{ ...node, name: '' }];
};

/** A cell or a row that holds nothing but a control needs no ref beside that one's. */
const dropSpareRefs: Pass = (node) => {
  if (node.kind !== 'block' || (node.role !== 'cell' && node.role !== 'row')) return [node];
  const [lead, ...rest] = node.children;
  if (
    lead?.kind !== 'control' ||
    lead.role !== 'clickable' ||
    lead.children.length > 0 ||
    lead.name
  ) {
    return [node];
  }
  const inside = controlsIn(rest).filter(({ role }) => role !== 'img');
  return inside.length === 1 && !ownText(rest) ? [{ ...node, children: rest }] : [node];
};

const dropRepeatedNames: Pass = (node) => {
  if (node.kind !== 'control') return [node];
  const children = apply((child) => {
    const isNamePicture =
      child.kind === 'control' && child.role === 'img' && node.name.includes(child.name);
    return isNamePicture ? [] : [child];
  }, node.children);
  const shown = squeeze(textOf(children));
  const repeatsName = squeeze(node.name + (node.value ?? '')).includes(shown);
  if (!repeatsName) return [{ ...node, children }];
  const struck = squeeze(struckTextOf(children));
  const isPartlyStruck = struck && struck !== shown;
  if (isPartlyStruck || (node.name.length > MAX_NAME_CHARS && shown)) {
    return [{ ...node, name: '', children }];
  }
  const states = struck ? [...node.states, 'struck'] : node.states;
  return [{ ...node, states, children: apply(keepControls, children) }];
};

/** A menu's item or a tree's often holds just a link of the same name. That one acts, and the item has the states. */
const joinTwins: Pass = (node) => {
  if (node.kind !== 'control' || !/^(menuitem|treeitem|tab|option)$/.test(node.role)) return [node];
  const [inner, ...rest] = node.children;
  if (
    inner?.kind !== 'control' ||
    !/^(link|button)$/.test(inner.role) ||
    !node.name.startsWith(inner.name)
  ) {
    return [node];
  }
  if (node.name !== inner.name && rest.length === 0) return [node];
  return [{ ...inner, states: [...new Set([...node.states, ...inner.states])] }, ...rest];
};

const keepControls: Pass = (node) => {
  if (node.kind === 'text') return [];
  return node.kind === 'block' ? node.children : [node];
};

/** A link that is all of a heading takes the heading's mark, which its name would lose. */
const liftHeadings: Pass = (node) => {
  if (node.kind !== 'control') return [node];
  const heading = [...descendants(node.children)].find(
    (child): child is BlockNode => child.kind === 'block' && child.role === 'heading',
  );
  const isWhole = heading && textOf(heading.children) === textOf(node.children);
  return isWhole ? [{ ...heading, children: [{ ...node, children: heading.children }] }] : [node];
};

/** Virtual grids reuse row elements, and split pinned columns off, so their order is in `rank`. */
const orderRows: Pass = (node) => {
  if (node.kind !== 'block' || node.role !== 'table') return [node];
  const rows = new Map<number, BlockNode>();
  const rest = apply((child) => {
    if (child.kind !== 'block' || child.role !== 'row' || child.rank === undefined) return [child];
    const earlier = rows.get(child.rank)?.children ?? [];
    rows.set(child.rank, { ...child, children: [...earlier, ...child.children] });
    return [];
  }, node.children);
  const ordered = [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
  return [{ ...node, children: [...ordered, ...rest] }];
};

/** A row may leave a cell out, and say which columns the others are in. */
const alignCells: Pass = (node) => {
  if (node.kind !== 'block' || node.role !== 'table') return [node];
  const cellsIn = (nodes: PageNode[]): BlockNode[] =>
    [...descendants(nodes)].filter(
      (each): each is BlockNode => each.kind === 'block' && each.role === 'cell',
    );
  const columns = [...new Set(cellsIn(node.children).map(({ rank }) => rank ?? NaN))].sort(
    (a, b) => a - b,
  );
  if (columns.some(Number.isNaN)) return [node];
  const align: Pass = (row) => {
    if (row.kind !== 'block' || row.role !== 'row') return [row];
    const cells = cellsIn(row.children);
    if (
      cells.length < 2 ||
      cells.length >= columns.length ||
      cells.some(({ isHeader }) => isHeader)
    ) {
      return [row];
    }
    const blank: BlockNode = { kind: 'block', role: 'cell', children: [] };
    const lead = row.children.filter(({ kind }) => kind === 'control');
    return [
      {
        ...row,
        children: [
          ...lead,
          ...columns.map((column) => cells.find(({ rank }) => rank === column) ?? blank),
        ],
      },
    ];
  };
  return [{ ...node, children: apply(align, node.children) }];
};

/** A page that is loading may draw a bar for each cell. A few say as much. */
function dropSpareSpinners(): Pass {
  let count = 0;
  return (node) => {
    const isSpinner =
      node.kind === 'control' &&
      node.role === 'progressbar' &&
      !node.value &&
      node.children.length === 0;
    return isSpinner && (count += 1) > MAX_SPINNERS ? [] : [node];
  };
}

const dropEmptyRegions: Pass = (node) => {
  const isEmpty =
    node.kind === 'region' &&
    // Grids draw their scroll bars as empty panes.
    (node.role === 'dialog' || (node.role === 'scrollable' && !node.name)) &&
    !textOf(node.children) &&
    [...descendants(node.children)].every(({ kind }) => kind === 'block' || kind === 'text');
  return isEmpty ? [] : [node];
};

export function prune(nodes: PageNode[], modal: boolean): PageNode[] {
  const passes = [
    markCoveredCells,
    dropCovered(modal),
    unwrapWeakControls,
    dropSpareRefs,
    liftHeadings,
    dropRepeatedNames,
    joinTwins,
    dropSpareSpinners(),
    dropEmptyRegions,
    orderRows,
    alignCells,
  ];
  return passes.reduce((pruned, pass) => apply(pass, pruned), nodes);
}
