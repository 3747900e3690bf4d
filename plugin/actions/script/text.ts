import { untrustedText, wordObservation } from '../shared/observation-text.ts';
import type { ScriptResult } from './results.ts';

export function wordScriptResult({
  preview,
  truncated,
  items,
  paths,
  unsaved,
  observation,
  observationId,
}: ScriptResult): string {
  const count = items === undefined ? '' : `, ${items} items`;
  return [
    `Result (id: ${observationId})${count}${truncated ? ', of which this is the start' : ''}:`,
    ...untrustedText(preview),
    ...(paths.length > 0 ? [`All of it is in ${paths.join(' and ')}`] : []),
    ...(unsaved ? [unsaved] : []),
    ...(observation ? [wordObservation(observation)] : []),
  ].join('\n');
}
