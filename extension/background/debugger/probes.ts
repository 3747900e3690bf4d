import { installEditorProbe } from './editor-probe.ts';
import { installListenerProbe } from './listener-probe.ts';

/** A script that tells the content script what it cannot see: the page's listeners, and its editors' text. */
export function probesSource(eventName: string): string {
  return [installListenerProbe, installEditorProbe]
    .map((install) => `(${install.toString()})(${JSON.stringify(eventName)})`)
    .join(';\n');
}
