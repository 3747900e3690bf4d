import { isSecretName, maskUrl, WITHHELD } from '../../../bridge/protocol/secrets.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { select } from '../../view/selection.ts';
import { resolveRoot } from '../dom/handles.ts';
import { isNativeToggle } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { childrenOf, nodesUnder } from '../dom/tree.ts';

const ADDRESS_ATTRIBUTE = /^(href|src|action|formaction|data|content|data-.*(url|href|src))$/;
const MIN_SECRET_CHARS = 3;
const MAX_DATA_URL_CHARS = 100;
/** The HTML parser nests no deeper, and a copy has to read back as it was written. */
const MAX_DEPTH = 500;

/** A copy can do without these two as well, whatever they hold. */
const isCredential = (name: string): boolean => isSecretName(name) || /nonce|session/i.test(name);

/** With what a field held when it loaded, and in every shadow root. */
function secretsAnywhere(): string[] {
  return nodesUnder(document.documentElement)
    .filter((node) => node instanceof Element && node.localName !== 'select' && isSecret(node))
    .flatMap((field) => [
      (field as HTMLInputElement).value,
      (field as HTMLInputElement).defaultValue,
    ])
    .filter((value) => value.length >= MIN_SECRET_CHARS)
    .toArray();
}

/** What a person has entered is in properties, and a copy has only attributes. */
function writeState(element: Element, copy: Element): void {
  if (isNativeToggle(element)) copy.toggleAttribute('checked', element.checked);
  else if (element instanceof HTMLOptionElement) {
    const isWithheld = isSecret(element.closest('select') ?? element);
    copy.toggleAttribute('selected', element.selected && !isWithheld);
  } else if (element instanceof HTMLTextAreaElement) {
    copy.textContent = element.value && isSecret(element) ? WITHHELD : element.value;
  } else if (element instanceof HTMLInputElement) {
    const isHidden = element.type === 'hidden';
    const isWithheld =
      isSecret(element) || (isHidden && [element.name, element.id].some(isCredential));
    if (element.value) copy.setAttribute('value', isWithheld ? WITHHELD : element.value);
    else copy.removeAttribute('value');
  } else if (element instanceof HTMLMetaElement && isCredential(element.name)) {
    copy.setAttribute('content', WITHHELD);
  }
}

function copyElement(element: Element, inert: Document, secrets: string[]): Element {
  const copy = inert.importNode(element);
  writeState(element, copy);
  for (const attribute of copy.attributes) {
    const { name, value } = attribute;
    // A widget often mirrors its field's value in an attribute or a hidden input.
    const holdsSecret =
      /^(value|title|data-|aria-|ng-)/.test(name) &&
      secrets.some((secret) => value.includes(secret));
    if (holdsSecret || isCredential(name)) attribute.value = WITHHELD;
    else if (value.startsWith('data:')) attribute.value = value.slice(0, MAX_DATA_URL_CHARS);
    else if (ADDRESS_ATTRIBUTE.test(name)) attribute.value = maskUrl(value);
  }
  return copy;
}

/** Scripts carry what the server sent only to the page's code. Structured data is for anyone. */
function keepsContent(element: Element): boolean {
  return !element.matches('textarea, style, noscript, script:not([type="application/ld+json"])');
}

/**
 * The page as it is composed, shadow roots included, with no secret in it. Queries run on this
 * and never on the page, since a selector can spell out an attribute letter by letter.
 */
export function cleanCopy(root: Element): Element {
  const inert = document.implementation.createHTMLDocument();
  const secrets = secretsAnywhere();
  const top = copyElement(root, inert, secrets);
  const pending = [{ element: root, copy: top, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { element, copy, depth } = next;
    for (const child of keepsContent(element) ? childrenOf(element) : []) {
      if (child instanceof Text) copy.append(child.data);
      if (!(child instanceof Element)) continue;
      const inner = copy.appendChild(copyElement(child, inert, secrets));
      pending.push({ element: child, copy: depth < MAX_DEPTH ? inner : copy, depth: depth + 1 });
    }
  }
  inert.documentElement.replaceWith(top);
  return top;
}

export function copyHtml({ root, maxChars }: ContentArgs<'copyHtml'>): ContentResult<'copyHtml'> {
  const element = resolveRoot(root);
  if (!element) return { obstacle: 'stale' };
  const html = cleanCopy(element).outerHTML;
  return { html: html.slice(0, maxChars), truncated: html.length > maxChars };
}

export function queryLive(request: ContentArgs<'queryLive'>): ContentResult<'queryLive'> {
  const element = resolveRoot(request.root);
  return element ? select(cleanCopy(element).ownerDocument, request) : { obstacle: 'stale' };
}
