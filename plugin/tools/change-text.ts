import {
  type ChangeReport,
  printAnswer,
  printEndpoint,
  wentWell,
} from '../../bridge/protocol/changes.ts';

const MAX_LINES = 8;

const WITHOUT_TEXT =
  "The editor's text was not in what the page sent as plain text, so it may be unsaved. Some editors hand it over only after a click outside them. Check what the site has stored before you save or send again.";

const FATES: Record<ChangeReport['state'], string> = {
  failed: 'Failed',
  withheld: 'Not sent',
  unknown: 'Sent, outcome unknown',
  held: "Not sent yet, waits for the user in Chrome's side panel",
  pending: 'Sent, no answer yet',
  sent: 'Sent',
  accepted: 'Sent',
};

function wordChange(change: ChangeReport, namesTab: boolean): string {
  const { state, count, tab, isRedone } = change;
  const answer = printAnswer(change);
  return [
    `${state === 'pending' && change.status ? 'Sent, the answer is still coming' : FATES[state]}:`,
    printEndpoint(change),
    answer && `→ ${answer}`,
    count && `(${count} times)`,
    isRedone && '(and then sent again)',
    namesTab && `in ${tab}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A line for each. Where there are too many, those that went well make way. */
export function wordChanges(changes: ChangeReport[] = []): string[] {
  const kept = new Set(
    [...changes.filter((each) => !wentWell(each)), ...changes.filter(wentWell)].slice(0, MAX_LINES),
  );
  const namesTabs = new Set(changes.map(({ tab }) => tab)).size > 1;
  const lines = changes.filter((each) => kept.has(each)).map((each) => wordChange(each, namesTabs));
  if (changes.length > kept.size) lines.push(`And ${changes.length - kept.size} more changes.`);
  if (changes.some((each) => each.lacksEditorText && wentWell(each))) lines.push(WITHOUT_TEXT);
  return lines;
}
