// A held form is sent later from a copy, since a page often disables or removes its form at once.
import { describeBody } from './bodies.ts';
import { hold, type Hold } from './holding.ts';
import { absoluteUrl, wrap } from './wrap.ts';

const SETTINGS = ['action', 'method', 'enctype', 'target', 'rel', 'accept-charset'];

/**
 * A page makes a frame, posts to it, and takes its next `load` for the answer. A form that is sent at once
 * cuts the frame's first load short, so the page must not see that load while the form is held.
 */
function hideLoads(frame: Element, { verdict }: Hold): void {
  let hasLoaded = false;
  const hide = (event: Event): void => {
    if (event.target !== frame) return;
    hasLoaded = true;
    event.stopImmediatePropagation();
  };
  document.addEventListener('load', hide, true);
  void verdict.then((given) => {
    document.removeEventListener('load', hide, true);
    if (given === 'refuse' && hasLoaded) frame.dispatchEvent(new Event('load'));
  });
}

export function wrapForms(): void {
  const submit = Reflect.get(HTMLFormElement.prototype, 'submit');
  const copies = new WeakMap<EventTarget, FormData>();
  const holds = new WeakMap<HTMLFormElement, Hold>();

  const sendCopy = (settings: Map<string, string | null>, data: FormData): void => {
    const copy = document.createElement('form');
    for (const [name, value] of settings) if (value !== null) copy.setAttribute(name, value);
    copies.set(copy, data);
    document.documentElement.append(copy);
    submit.call(copy);
    copy.remove();
  };

  /** Returns whether it is held. */
  const holdForm = (form: HTMLFormElement, submitter: HTMLElement | null): boolean => {
    // A field named "action" or "method" shadows the form's own property.
    const settings = new Map(
      SETTINGS.map((name) => [
        name,
        submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name),
      ]),
    );
    // The debugger judges the address of a form that only gets.
    if (!form.isConnected || settings.get('method')?.toLowerCase() !== 'post') return false;
    const url = absoluteUrl(settings.get('action') || document.URL);
    let data = new FormData();
    const target = settings.get('target') ?? document.querySelector('base')?.target ?? '';
    const frame =
      target && document.querySelector(`:is(iframe, frame)[name="${CSS.escape(target)}"]`);
    const mayOpenTab = !frame && !/^(_self|_top|_parent|)$/i.test(target);
    const held = hold({ transport: 'form', method: 'POST', url, mayOpenTab }, () =>
      describeBody((data = new FormData(form, submitter))),
    );
    // Chrome too sends only the last of several tries at once.
    holds.get(form)?.withdraw();
    if (held) holds.set(form, held);
    if (held && frame) hideLoads(frame, held);
    void held?.verdict.then(
      (verdict) => verdict !== 'refuse' && sendCopy(settings.set('action', url), data),
    );
    return held !== undefined;
  };

  const fillCopy = (event: FormDataEvent): void => {
    const data = event.target && copies.get(event.target);
    if (!data) return;
    event.stopImmediatePropagation();
    for (const [name, value] of data) event.formData.append(name, value);
  };
  addEventListener('formdata', fillCopy, true);

  // After the page's own listeners, which may cancel it or change the form.
  const awaitLastListener = (event: SubmitEvent): void => {
    const listening = new AbortController();
    const onSeen = (seen: Event): void => {
      if (seen !== event || !(seen.cancelBubble || seen.currentTarget === window)) return;
      listening.abort();
      if (!event.defaultPrevented && holdForm(event.target as HTMLFormElement, event.submitter)) {
        event.preventDefault();
      }
    };
    for (const node of event.isTrusted ? event.composedPath() : []) {
      EventTarget.prototype.addEventListener.call(node, 'submit', onSeen, {
        signal: listening.signal,
      });
    }
    setTimeout(() => listening.abort());
  };
  addEventListener('submit', awaitLastListener, true);

  wrap(HTMLFormElement.prototype, 'submit', (form: HTMLFormElement, _args: [], original) => {
    if (!holdForm(form, null)) original();
  });
}
