import type { TabInfo } from '../../../bridge/protocol/results.ts';
import { untrusted } from './observation-text.ts';

function wordTab({ id, active, shared, title, url }: TabInfo): string {
  const page = url ? [title, url] : ['no page that you may read'];
  return [active ? `${id} (current)` : id, shared && 'shared by the user', ...page]
    .filter(Boolean)
    .join(' · ');
}

export function wordTabs(tabs: TabInfo[]): string {
  return tabs.length === 0 ? 'No tab is open.' : untrusted(tabs.map(wordTab)).join('\n');
}
