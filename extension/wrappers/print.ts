// Chrome's print dialog stops its page until a person closes it, so it opens only for the person.
import type { OutsideRequest } from '../messages/outside.ts';
import { reporter } from './outside.ts';
import { absoluteUrl, wrap } from './wrap.ts';

function wrapPrintOf(view: Window, requestOf: () => OutsideRequest): void {
  wrap(view, 'print', (_self, _args: [], original: () => void) => {
    const report = reporter();
    if (report) void report(requestOf()).then((isAgents) => isAgents || original());
    else original();
  });
}

export function wrapPrint(): void {
  wrapPrintOf(window, () =>
    window === top ? { kind: 'print' } : { kind: 'printFrame', detail: location.href },
  );
  wrap(Document.prototype, 'execCommand', (self: Document, args: [unknown], original) => {
    if (String(args[0]).toLowerCase() !== 'print') return original(...args);
    self.defaultView?.print();
    return true;
  });
  // A popup can print before any debugger is on it.
  wrap(window, 'open', (_self, args: Parameters<Window['open']>, original: Window['open']) => {
    const [address, name, features] = args;
    const url = absoluteUrl(address ?? 'about:blank');
    const isDetached =
      /noopener|noreferrer/.test(features ?? '') && (name || '_blank') === '_blank';
    const report = isDetached && url.startsWith('http') && reporter();
    if (report) {
      // The page gets no window back, so it can wait until the worker is ready to stop its first request.
      void report({ kind: 'newTab', url }).then(() => original(url, name, features));
      return null;
    }
    const popup = original(...args);
    try {
      // Its first page from this site keeps this wrapper.
      if (popup?.opener === window && reporter()) {
        wrapPrintOf(popup, () => ({ kind: 'printPopup', detail: popup.location.href }));
      }
    } catch {
      // A window of that name was open already, on another site.
    }
    return popup;
  });
}
