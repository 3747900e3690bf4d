import type { BrowserError, ErrorCode } from '../../../bridge/protocol/errors.ts';

const LOOK_FIRST = 'It may or may not have taken effect. Look at the page before repeating it.';

const HINTS: Record<ErrorCode, string> = {
  INVALID_ARGS: 'Correct the arguments and call again.',
  UNKNOWN_ACTION: 'The index tool lists every action.',
  CAPABILITY_UNAVAILABLE: 'Ask the user to run "dsh-chrome doctor".',
  POLICY_DENIED: 'Do not look for a way round it. Tell the user, who can change the rule.',
  LOCATOR_NOT_FOUND: 'Observe the page with find, and use a ref from it.',
  LOCATOR_AMBIGUOUS: 'Use the ref of the one you mean, or narrow the locator with within.',
  NOT_ACTIONABLE: 'See what the page needs first, or choose another element.',
  TARGET_CLOSED: 'List the tabs with target.list, or open the URL again.',
  TARGET_STALE: 'Use a ref from the latest observation.',
  DEADLINE: 'Look at the page, then try again with a longer timeoutMs.',
  CANCELLED: 'Go on only if the user asks for it.',
  NOT_FOUND: 'Look at the page, and name something that is there.',
  ACTION_FAILED: 'Look at the page before trying again.',
  VALIDATION_FAILED: 'Look at the page to see why the check failed.',
  VALIDATION_MISSING: 'Add a check that shows that the steps worked.',
  OUTCOME_UNKNOWN: LOOK_FIRST,
  INVALID_RECIPE: 'Correct the recipe and run it again.',
  USER_DENIED: 'Do not retry or look for a way round it. Tell the user what you could not do.',
  APPROVAL_PENDING:
    "Tell the user that a card waits in Chrome's side panel. The same call again rejoins it.",
  APPROVAL_UNAVAILABLE: 'Tell the user what needs their approval.',
  STOPPED_BY_USER: 'Stop, and tell the user. They can resume the session in the side panel.',
  NOT_CONNECTED:
    'Ask the user to open Chrome. If that does not help, "dsh-chrome doctor" says what to mend.',
  VERSION_MISMATCH: 'Ask the user to run "dsh-chrome setup", then to restart DSH.',
  LIMIT_EXCEEDED: 'Ask for less in one call.',
  NAVIGATION_FAILED: 'Check the URL. If it is right, the site may be down.',
  DIALOG_OPEN: 'Answer it with the step {type: "dialog", accept: true or false}.',
  POSTCONDITION_FAILED: 'Do not repeat the steps: see what the page shows instead.',
};

/** A site that gives such an answer is not down. */
function hintForStatus(status = 0): string | undefined {
  if (status === 401 || status === 407) {
    return 'The site wants a sign-in. Open the URL, and have the user sign in with target.handover.';
  }
  if (status === 403) {
    return "The site refuses this request. Use the page's own link or button for it, or tell the user.";
  }
  if (status === 404 || status === 410) return 'The site has nothing at that URL. Check the URL.';
  if (status === 429) return 'The site wants fewer requests. Wait before the next.';
  return status > 0 && status < 500
    ? 'The site did not take this request. Check the URL.'
    : undefined;
}

/** Whatever the code, an unknown outcome must not be answered with "try again". */
export function hintFor(
  { code, details }: BrowserError,
  overrides: Partial<typeof HINTS> = {},
): string {
  if (details.outcomeUnknown) return LOOK_FIRST;
  const byStatus = code === 'NAVIGATION_FAILED' ? hintForStatus(details.httpStatus) : undefined;
  return details.hint ?? overrides[code] ?? byStatus ?? HINTS[code];
}
