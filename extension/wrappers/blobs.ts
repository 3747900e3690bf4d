// The worker reads a PDF from its blob's address, which the page may take away first.
import { MAX_PDF_BYTES } from '../messages/outside.ts';
import { reporter } from './outside.ts';
import { sleep, wrap } from './wrap.ts';

const KEEP_MS = 30_000;

export function wrapBlobs(): void {
  const pdfs = new Map<unknown, Blob>();
  const handedOver = new Set<string>();
  wrap(URL, 'createObjectURL', (_self, args: [unknown], original) => {
    const [url, [file]] = [original(...args), args];
    if (file instanceof Blob && file.type.startsWith('application/pdf')) pdfs.set(url, file);
    return url;
  });
  wrap(URL, 'revokeObjectURL', (_self, args: [unknown], original) => {
    if (!pdfs.has(args[0])) return original(...args);
    void sleep(KEEP_MS).then(() => {
      pdfs.delete(args[0]);
      original(...args);
    });
    return undefined;
  });

  // The address ends with the page that made it, so a page that leaves for it hands the file over first.
  navigation.addEventListener('navigate', (event) => {
    const { url } = event.destination;
    const [address = ''] = url.split('#');
    const file = pdfs.get(address);
    if (!file || file.size > MAX_PDF_BYTES || handedOver.has(address)) return;
    const isLeaving = event.cancelable && !event.defaultPrevented && event.downloadRequest === null;
    const report = isLeaving && reporter();
    if (!report) return;
    event.preventDefault();
    handedOver.add(address);
    void file
      .arrayBuffer()
      .then((bytes) =>
        report({ kind: 'pdfFile', url: address, data: new Uint8Array(bytes).toBase64() }),
      )
      .finally(() => location.assign(url));
  });
}
