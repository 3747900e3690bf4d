import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { SECRET_VALUE } from '../../messages/content.ts';
import { resolve } from '../dom/handles.ts';
import { isField } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { rawValueOf } from '../snapshot/controls.ts';
import { cleanCopy } from './html.ts';

function linksIn(element: Element): HTMLAnchorElement[] {
  return [element, ...element.querySelectorAll('a[href]')].filter(
    (each) => each instanceof HTMLAnchorElement,
  );
}

function partOf(element: Element, { mode, attribute, limit }: ContentArgs<'pick'>): string {
  if (mode === 'text') {
    if (isField(element)) return isSecret(element) ? SECRET_VALUE : rawValueOf(element);
    return element instanceof HTMLElement ? element.innerText : element.textContent;
  }
  if (mode === 'html') return cleanCopy(element).innerHTML;
  if (mode === 'attribute') return cleanCopy(element).getAttribute(attribute) ?? '';
  return JSON.stringify(
    linksIn(element)
      .slice(0, limit)
      .map(({ textContent, href }) => ({ text: textContent.trim(), url: maskUrl(href) })),
  );
}

export function pick(request: ContentArgs<'pick'>): ContentResult<'pick'> {
  const element = request.root === undefined ? document.body : resolve(request.root);
  if (!element) return { obstacle: 'stale' };
  const isCut = request.mode === 'links' && linksIn(element).length > request.limit;
  return { value: partOf(element, request).slice(0, request.maxChars), isCut };
}
