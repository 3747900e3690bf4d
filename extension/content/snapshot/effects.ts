// What a control does, where its markup says so. Its ref can then pass to the same control of the site's next page.
import { descendants, type PageNode } from '../../view/nodes.ts';
import { elementOf } from '../dom/handles.ts';
import { fromMarkup } from '../dom/markup-cache.ts';

const MAIN = 'main, [role=main]';
const NAVIGATION = 'nav, [role=navigation]';
/** These give an element its looks and states, or are numbered anew on each page. */
const SAYS_NOTHING = /^(class|style|tabindex|href|aria-.*)$/;
const MAX_MENU_LINKS = 100;

function attributesOf(element: Element): string[] {
  return element
    .getAttributeNames()
    .filter((name) => !SAYS_NOTHING.test(name))
    .map((name) => `${name}=${element.getAttribute(name)}`)
    .sort();
}

/** Undefined where a script decides, or where an empty address stands for the page itself. */
function addressIn(element: Element, attribute: string): string | undefined {
  const written = element.getAttribute(attribute)?.trim() ?? '';
  if (/^$|#!?$|^javascript:/i.test(written)) return undefined;
  return URL.parse(written, document.baseURI)?.href;
}

function linkEffect(link: HTMLAnchorElement): unknown {
  const address = addressIn(link, 'href');
  return address && [address, attributesOf(link)];
}

/** Only for a form that has nothing to fill in, since all that it sends is then known. */
function submitEffect(button: HTMLButtonElement | HTMLInputElement): unknown {
  const { form } = button;
  if (!form || button.type !== 'submit') return undefined;
  const address = button.hasAttribute('formaction')
    ? addressIn(button, 'formaction')
    : addressIn(form, 'action');
  // A field that is named "elements" would hide the form's own property.
  const parts = Reflect.get(HTMLFormElement.prototype, 'elements', form);
  const fields = [...parts].filter((part) => part !== button && part.localName !== 'button');
  if (!address || fields.some((field) => !field.matches('[type=hidden]'))) return undefined;
  return [address, [form, button, ...fields].map(attributesOf)];
}

/** A closed menu of links, which a click only opens. */
function menuEffect(opener: Element): unknown {
  if (opener.ariaExpanded !== 'false' || opener.querySelector('button, input')) return undefined;
  const links = [...opener.querySelectorAll('a')];
  if (links.length > MAX_MENU_LINKS) return undefined;
  const addresses = links.map((link) => addressIn(link, 'href'));
  return addresses.some(Boolean) ? addresses : undefined;
}

function effectOf(element: Element): unknown {
  if (element instanceof HTMLAnchorElement) return linkEffect(element);
  if (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) {
    return submitEffect(element);
  }
  return menuEffect(element);
}

/** A site may have its own bars in the main part too, above the page's heading. */
function isOwnContent(element: Element, heading: Element | null | undefined): boolean {
  if (element.closest('article')) return true;
  if (!heading || !element.closest(MAIN) || element.closest(NAVIGATION)) return false;
  return (heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** FNV-1a, so that a form's tokens stay in the page. */
function digest(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at += 1) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ (low >>> 15), 0x85ebca6b);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}

export function addEffects(nodes: PageNode[]): void {
  const heading = fromMarkup(document, 'main heading', () =>
    document.querySelector(MAIN)?.querySelector('h1, h2'),
  );
  for (const node of descendants(nodes)) {
    if (node.kind !== 'control') continue;
    const element = elementOf(node.handle);
    const effect = element && !isOwnContent(element, heading) && effectOf(element);
    if (effect) node.effect = digest(JSON.stringify(effect));
  }
}
