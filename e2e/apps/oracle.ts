// What is on screen according to Chrome's accessibility tree and its own hit-testing.
import { linesOf } from '../support/reading.ts';

const CONTROL_ROLES =
  /^(button|checkbox|combobox|link|menuitem|option|radio|searchbox|slider|spinbutton|switch|tab|textbox|DisclosureTriangle)$/;
const CONTROL = /\[\d+\] (\w+)(?: ("(?:[^"\\]|\\.)*"))?/g;
const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;
const OPTIONS = /options=(?:"[^"]*",?)+(?: \+\d+)?/g;
const STATES =
  /(?<=^|\s)(?:(?:checked|selected|pressed|expanded|collapsed|disabled|readonly|required|current|filled|empty|covered|multiple|draggable|resizes|\(hint\)|\(\w+ \w+ \d+×\d+\)|type=\w+|(?:screen|sideways) \d+ of \d+|seen [\d,-]+)(?=\s|$)|options=(?:"[^"]*",?)+(?: \+\d+)?|value=|placeholder=)/g;

const wordsIn = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const squeeze = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** Runs in the page. Whether the node is drawn in the viewport, with nothing else on top. */
function isOnScreen() {
  const isText = this.nodeType === 3;
  const element = isText ? (this.assignedSlot ?? this.parentElement ?? this.parentNode.host) : this;
  if (!element?.checkVisibility) return false;
  const range = new this.ownerDocument.defaultView.Range();
  if (isText) range.selectNode(this);
  const up = (node) => node.assignedSlot ?? node.parentNode ?? node.host;
  const holds = (outer, node) => node && (node === outer || holds(outer, up(node)));
  let holder = element;
  while (this.ownerDocument.defaultView.getComputedStyle(holder).display === 'contents') {
    holder = up(holder).host ?? up(holder);
  }
  if (!holder.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return [...(isText ? range : this).getClientRects()].some(({ x, y, width, height }) =>
    [0.5, 0.1, 0.9].some((share) => {
      if (width < 2 || height < 2) return false;
      const point = [x + width * share, y + height * share];
      let hit = this.ownerDocument.elementFromPoint(...point);
      const deeper = () => hit?.shadowRoot?.elementFromPoint(...point) ?? hit;
      while (deeper() !== hit) hit = deeper();
      const { pointerEvents } = this.ownerDocument.defaultView.getComputedStyle(holder);
      const isSlotted = isText && hit === this.parentElement;
      return isSlotted || holds(holder, hit) || (pointerEvents === 'none' && hit !== null);
    }),
  );
}

async function onScreen(cdp, backendNodeId) {
  const { object } = await cdp.send('DOM.resolveNode', { backendNodeId });
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: isOnScreen.toString(),
  });
  return result.value === true;
}

/** Each node that has a box in the viewport, with its text and its attributes' values. */
async function nodesInViewport(cdp) {
  const { cssLayoutViewport: view } = await cdp.send('Page.getLayoutMetrics');
  const { documents, strings } = await cdp.send('DOMSnapshot.captureSnapshot', {
    computedStyles: [],
  });
  const [{ layout, nodes }] = documents;
  const found = new Map();
  layout.bounds.forEach(([, top, , height], at) => {
    if (top >= view.pageY + view.clientHeight || top + height <= view.pageY) return;
    const index = layout.nodeIndex[at];
    const values = nodes.attributes[index].filter((_, place) => place % 2 === 1);
    found.set(nodes.backendNodeId[index], {
      text: strings[layout.text[at]] ?? '',
      attributes: values.map((value) => squeeze(strings[value] ?? '')),
    });
  });
  return found;
}

/** A control with no words is named by its tooltip, its icon or its placeholder. */
async function namesAnElementOnScreen(cdp, inViewport, name) {
  for (const [id, { attributes }] of inViewport) {
    const isNamed = attributes.some((value) => value.includes(squeeze(name)));
    if (isNamed && (await onScreen(cdp, id))) return true;
  }
  return false;
}

/** Returns what the view lacks of the screen, and what it has that the screen lacks. */
export async function compareWithChrome(page, view) {
  const cdp = await page.context().newCDPSession(page);
  const inViewport = await nodesInViewport(cdp);
  const { nodes } = await cdp.send('Accessibility.getFullAXTree');
  const expected = [];
  const allowed = [];
  for (const { ignored, role, name, value, backendDOMNodeId: id } of nodes) {
    if (ignored || !inViewport.has(id)) continue;
    const isControl = CONTROL_ROLES.test(role.value);
    if (isControl || /^(image|ListMarker)$/.test(role.value)) {
      allowed.push(name?.value, value?.value);
    }
    if (!isControl && role.value !== 'StaticText') continue;
    if (squeeze(name?.value ?? '') && (await onScreen(cdp, id))) {
      expected.push({ isControl, name: name.value });
    }
  }
  // The tree leaves out text that is drawn but marked aria-hidden.
  for (const [id, { text }] of inViewport) {
    if (squeeze(text) && (await onScreen(cdp, id))) allowed.push(text);
  }

  const lines = linesOf(view).filter((line) => !line.startsWith('»'));
  const controls = [...lines.join('\n').matchAll(CONTROL)];
  const controlNames = controls.map(([, , name = '']) => squeeze(name));
  const text = lines.map((line) => line.replace(CONTROL, ' $2').replace(STATES, '')).join('\n');
  const missing = expected.filter(({ isControl, name }) => {
    if (!isControl) {
      // A long text that the fold cuts is given only as far as it shows.
      const whole = squeeze(name);
      return ![whole.slice(0, 40), whole.slice(-40)].some((part) => squeeze(text).includes(part));
    }
    const at = controlNames.findIndex((each) => each.startsWith(squeeze(name).slice(0, 40)));
    return controlNames.splice(at, at === -1 ? 0 : 1).length === 0;
  });
  const screen = squeeze([...allowed, ...expected.map(({ name }) => name)].join(' '));
  const hasWords = (phrase) => wordsIn(phrase).every((word) => screen.includes(squeeze(word)));
  const names = lines.join('\n').replace(OPTIONS, '').match(QUOTED) ?? [];
  const words = wordsIn(
    lines.join('\n').replace(CONTROL, ' ').replace(STATES, '').replace(QUOTED, ' '),
  );
  const extra = words.filter((word) => !hasWords(word));
  for (const name of names) {
    if (!hasWords(name) && !(await namesAnElementOnScreen(cdp, inViewport, name))) extra.push(name);
  }
  await cdp.detach();
  return {
    expected: expected.length,
    missing: missing.map(({ name }) => name),
    shown: words.length + names.length,
    extra,
  };
}
