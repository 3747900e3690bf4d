// Answers that take a pass over a whole tree, kept until an element or an attribute changes.

const WATCHED = { subtree: true, childList: true, attributes: true };

let answers = new WeakMap<Node, Map<string, unknown>>();
const observer = new MutationObserver(forget);

function forget(): void {
  observer.disconnect();
  answers = new WeakMap();
}

/** `compute` may depend only on the elements and attributes of the tree that `holder` is in. */
export function fromMarkup<Answer>(holder: Node, question: string, compute: () => Answer): Answer {
  if (observer.takeRecords().length > 0) forget();
  let known = answers.get(holder);
  if (!known) {
    answers.set(holder, (known = new Map<string, unknown>()));
    const root = holder.getRootNode();
    if (root === holder || !answers.has(root)) observer.observe(root, WATCHED);
    if (!answers.has(root)) answers.set(root, new Map());
  }
  if (!known.has(question)) known.set(question, compute());
  return known.get(question) as Answer;
}

/** For a selector that names no state, such as `:hover` or `:checked`. */
export function selectByMarkup(holder: ParentNode, selector: string): NodeListOf<Element> {
  return fromMarkup(holder, selector, () => holder.querySelectorAll(selector));
}
