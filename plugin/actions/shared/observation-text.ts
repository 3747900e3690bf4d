import {
  type Observation,
  type PageResult,
  UNTRUSTED_TAG,
} from '../../../bridge/protocol/results.ts';
import {
  escapeLineStart,
  escapeText,
  note,
  stripInvisible,
} from '../../../bridge/protocol/text.ts';
import { wordDownload } from './download-text.ts';
import { wordOutside } from './outside-text.ts';

const WALL_NOTES = {
  'sign-in':
    'This looks like a sign-in page. Unless you were given the credentials, call target.handover.',
  captcha:
    'This looks like a CAPTCHA. Do not try to solve it or get round it: call target.handover.',
  blocked:
    'The site seems to refuse this request. Do not repeat it or get round it: tell the user, or call target.handover.',
};

/** The extension has escaped the lines, so that none can close the block. */
export function untrusted(lines: string[]): string[] {
  return lines.length === 0 ? [] : [`<${UNTRUSTED_TAG}>`, ...lines, `</${UNTRUSTED_TAG}>`];
}

function stateLine({
  stateId,
  observationId,
  mode,
  folded,
  reading,
  screen,
  httpStatus,
  busy,
}: Observation): string {
  const facts = [
    stateId && `stateId: ${stateId}`,
    `mode: ${folded ? 'folded' : mode}`,
    reading,
    !stateId && observationId && `id: ${observationId}`,
    screen && `screen ${screen.index} of ${screen.count}`,
    screen?.seen && `seen ${screen.seen}`,
    httpStatus && `HTTP ${httpStatus}`,
    busy && 'still loading',
  ];
  return facts.filter(Boolean).join(' · ');
}

function wordProblems({ errors, failedRequests }: NonNullable<Observation['problems']>): string {
  const counts = [
    errors > 0 && `console errors: ${errors} (inspect.console)`,
    failedRequests > 0 && `failed requests: ${failedRequests} (inspect.requests with failed: true)`,
  ];
  return `New ${counts.filter(Boolean).join(', ')}`;
}

/** For a page's text that the extension has not escaped. */
export function untrustedText(...texts: string[]): string[] {
  const lines = texts.flatMap((text) => text.split(/\r\n?|[\n\u2028\u2029]/));
  return untrusted(lines.map((line) => escapeLineStart(escapeText(stripInvisible(line)))));
}

function notices({
  tab,
  closedPopup,
  outside = [],
  navigatedMeanwhile,
  openedTabs,
  sharedTabs,
  keptFrom,
  problems,
  wall,
  recipes,
  more,
  downloads = [],
  messages = [],
  losses = [],
  stateId,
}: Observation): string[] {
  // Only a view of the screen has a state.
  const elsewhere = stateId ? 'Off screen' : 'Also on the page';
  const lines = [
    ...untrusted(
      [
        ...messages.map(({ text, isGone }) => `${isGone ? 'Came and went' : elsewhere}: ${text}`),
        ...losses,
      ].map(note),
    ),
    closedPopup && `${closedPopup} has closed. ${tab} had opened it, and is the current tab again.`,
    navigatedMeanwhile && 'The tab went to this page since your last call.',
    openedTabs && `The page opened ${openedTabs.join(', ')}. See it with target.select.`,
    sharedTabs &&
      `The user has shared ${sharedTabs.join(', ')} with you. See it with target.select.`,
    keptFrom && `The page tried to go to ${keptFrom}, and was kept here.`,
    problems && wordProblems(problems),
    wall && WALL_NOTES[wall],
    recipes && `Recipes for this site (automation.run): ${recipes.join(', ')}`,
    ...downloads.map(wordDownload),
    ...wordOutside(outside, tab).flatMap(({ sentence, pageSays }) => [
      sentence,
      ...untrustedText(...pageSays),
    ]),
    more && `${more.lines} more lines: observe with cursor "${more.cursor}".`,
  ];
  return lines.filter((line) => typeof line === 'string');
}

export function wordObservation(observation: Observation): string {
  const { tab, title, url, mode, lines, folded, dialog } = observation;
  const header = [tab, title, url].filter(Boolean).join(' · ');
  if (dialog) {
    return [
      header,
      ...untrusted([`${dialog.type}: ${dialog.message}`]),
      ...notices(observation),
      `This ${dialog.type} dialog holds the page. Answer it with the step {type: "dialog", accept: true or false}.`,
    ].join('\n');
  }
  if (mode === 'nochange') return [stateLine(observation), ...notices(observation)].join('\n');
  const isBlank = mode === 'full' && lines.length === 0;
  const body = isBlank ? ['The page shows nothing.'] : untrusted(folded?.lines ?? lines);
  return [header, stateLine(observation), ...body, ...notices(observation)].join('\n');
}

export function wordPage({ observation }: PageResult): string {
  return wordObservation(observation);
}
