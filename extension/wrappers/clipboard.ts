// The clipboard is the person's. What the agent makes a page copy goes to the agent instead, and it pastes nothing of theirs.
import { MAX_COPIED_CHARS } from '../messages/outside.ts';
import { type Report, reporter } from './outside.ts';
import { wrap } from './wrap.ts';

/** More than is shown, so that no secret is cut in two before it is masked. */
const MAX_SENT_CHARS = MAX_COPIED_CHARS * 4;
const TEXT_TYPES = ['text/plain', 'text/html'];

type Command = (name: string) => boolean;

function reportCopy(report: Report, text: string): Promise<boolean> {
  return report({ kind: 'copy', detail: text.slice(0, MAX_SENT_CHARS) });
}

async function textOf(items: ClipboardItems): Promise<string> {
  const [item] = items;
  const type = TEXT_TYPES.find((each) => item?.types.includes(each));
  return item && type ? (await item.getType(type)).text() : '';
}

function focusedIn(root: DocumentOrShadowRoot): Element | null {
  const element = root.activeElement;
  return (element?.shadowRoot && focusedIn(element.shadowRoot)) ?? element;
}

/** Does what Chrome does for the command, but for writing to the clipboard. */
function takeSelection(page: Document, type: string, run: Command): DataTransfer {
  const clipboardData = new DataTransfer();
  const focused = focusedIn(page);
  const field = focused?.matches('input, textarea') ? (focused as HTMLInputElement) : undefined;
  const target = field ?? page.getSelection()?.anchorNode?.parentElement ?? focused ?? page;
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  if (!target.dispatchEvent(new ClipboardEvent(type, init))) return clipboardData;
  clipboardData.clearData();
  if (field?.type === 'password') return clipboardData;
  const inField = field?.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined);
  clipboardData.setData('text/plain', inField || String(page.getSelection() ?? ''));
  if (type === 'cut') run('delete');
  return clipboardData;
}

/** The page has dropped its selection by now. */
function copyLate(data: DataTransfer, run: Command): void {
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    for (const type of data.types) event.clipboardData?.setData(type, data.getData(type));
  };
  addEventListener('copy', fill, true);
  run('copy');
  removeEventListener('copy', fill, true);
}

export function wrapClipboard(): void {
  wrap(Document.prototype, 'execCommand', (self: Document, args: [string], original: Command) => {
    const type = String(args[0]).toLowerCase();
    const report = (type === 'copy' || type === 'cut') && reporter();
    if (!report) return original(...args);
    const data = takeSelection(self, type, original);
    const text = TEXT_TYPES.map((each) => data.getData(each)).find(Boolean) ?? '';
    if (data.types.length > 0) {
      void reportCopy(report, text).then((isAgents) => isAgents || copyLate(data, original));
    }
    return true;
  });
  if (!isSecureContext) return;

  for (const name of ['writeText', 'write']) {
    wrap(Clipboard.prototype, name, async (_self, args: [unknown], original) => {
      const report = reporter();
      if (!report) return original(...args);
      const text = name === 'write' ? await textOf(args[0] as ClipboardItems) : String(args[0]);
      return (await reportCopy(report, text)) ? undefined : original(...args);
    });
  }
  for (const name of ['readText', 'read']) {
    wrap(Clipboard.prototype, name, async (_self, args: unknown[], original) => {
      const report = reporter();
      if (!report || !(await report({ kind: 'paste' }))) return original(...args);
      throw new DOMException('Read permission denied.', 'NotAllowedError');
    });
  }
}
