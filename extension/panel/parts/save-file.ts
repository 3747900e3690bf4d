const RELEASE_AFTER_MS = 60_000;
const TYPES = { json: 'application/json', csv: 'text/csv', html: 'text/html' };

export function saveFile(name: string, ending: keyof typeof TYPES, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: TYPES[ending] }));
  Object.assign(document.createElement('a'), { href, download: `${name}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), RELEASE_AFTER_MS);
}
