import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { printElement } from '../../../bridge/protocol/text.ts';
import type { Described, Obstacle } from '../../messages/content.ts';
import type { ReadablePage } from './page.ts';

export function obstacleError(page: ReadablePage, label: string, blocker: Obstacle): BrowserError {
  if (blocker.obstacle === 'stale') {
    return new BrowserError(
      'TARGET_STALE',
      `${label} is gone from the page, or now stands for something else.`,
    );
  }
  if (blocker.obstacle === 'covered') {
    return new BrowserError(
      'NOT_ACTIONABLE',
      `${label} is covered by ${labelOf(page, blocker.by)}.`,
      {
        hint: 'Close or answer what covers it, then try again.',
      },
    );
  }
  if (blocker.obstacle === 'frame') {
    return new BrowserError('NOT_ACTIONABLE', `${label} is a frame, or is filled by one.`, {
      hint: 'Use an element inside the frame, or give a position.',
    });
  }
  const reasons = {
    hidden: 'is not visible',
    disabled: 'is disabled',
    readonly: 'is read-only',
    moving: 'keeps moving',
    unfocusable: 'does not take the keyboard focus',
  };
  return new BrowserError('NOT_ACTIONABLE', `${label} ${reasons[blocker.obstacle]}.`);
}

export function labelOf({ tab }: ReadablePage, element: Described): string {
  return `[${tab.refs.refOf(element.handle)}] ${printElement(element)}`;
}

export function pageIsGone(): BrowserError {
  return new BrowserError('TARGET_STALE', 'The page went to another document meanwhile.');
}
