import type { TaskSummary } from '../../messages/tasks.ts';
import { plainAddress, t } from './words.ts';

export function wordCounts({ counts, firstSite = '', hasStepsOnly }: TaskSummary): string {
  const { sites, changes, files, steps } = counts;
  if (hasStepsOnly) return t('receipt_steps', String(steps));
  const words = [
    sites > 1 ? t('countSites', String(sites)) : plainAddress(firstSite),
    t(changes === 0 ? 'noChanges' : changes === 1 ? 'oneChange' : 'countChanges', String(changes)),
    files > 0 && t(files === 1 ? 'oneFile' : 'countFiles', String(files)),
  ];
  return words.filter(Boolean).join(' · ');
}
