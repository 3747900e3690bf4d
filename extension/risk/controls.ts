// What a control says of itself. Its structure outranks its words.
import type { Risk } from '../messages/changes.ts';
import type { FormSummary, Inspected } from '../messages/content.ts';
import type { ToolDefinition } from '../messages/page-tools.ts';
import { gradeOfAddress } from './addresses.ts';
import type { ControlReading } from './circumstances.ts';
import {
  countWords,
  gravest,
  mentions,
  riskIn,
  riskNamedBy,
  startsWith,
  wordsIn,
} from './words.ts';

/** A longer text on anything but a button is a title, such as a mail's subject, and not a command. */
const MAX_COMMAND_WORDS = 4;
const MAX_BUTTON_WORDS = 12;
const MAX_SIGN_IN_FIELDS = 4;

function commandsAmong(labels: string[], maxWords = MAX_COMMAND_WORDS): string[] {
  return labels.filter((label) => countWords(label) <= maxWords && !mentions('view', label));
}

function readWords(labels: string[]): ControlReading {
  const command = riskIn(labels, 'commands');
  const risk = command ?? riskIn(labels, 'words');
  return {
    risk,
    hasRiskyLabel: risk !== undefined,
    isCommand: command !== undefined,
    saysItWrites: mentions('write', ...labels),
  };
}

function raised(reading: ControlReading, ...risks: (Risk | undefined)[]): ControlReading {
  return { ...reading, risk: reading.risk ?? gravest(...risks) };
}

function riskOfHeading({ heading = '' }: Inspected): Risk | undefined {
  return riskIn(commandsAmong([heading]), 'commands', 'topics');
}

function purposeOf(form: FormSummary, { heading = '' }: Inspected): ControlReading['form'] {
  const typed = form.fields.filter(({ type }) => type === 'text' || type === 'password');
  const passwords = typed.filter(({ type }) => type === 'password');
  if (mentions('write', form.submitLabel)) return undefined;
  if (typed.length <= MAX_SIGN_IN_FIELDS && passwords.length <= 1) {
    const isNamed =
      mentions('signIn', form.submitLabel) ||
      (passwords.length === 1 && mentions('signIn', heading));
    if (isNamed && typed.length > 0) return 'signIn';
  }
  const isSearch = form.isSearch || startsWith('search', form.submitLabel);
  return isSearch && passwords.length === 0 && countWords(form.submitLabel) <= 2
    ? 'search'
    : undefined;
}

/** A button such as "OK" or "Go" leaves it to its dialog, or to a dropdown, to say what it does. */
function readButton(labels: string[], element: Inspected): ControlReading {
  const { form, question = '' } = element;
  const own = readWords(commandsAmong(labels, MAX_BUTTON_WORDS));
  if (!own.risk && labels.some((label) => startsWith('decline', label) && countWords(label) <= 2)) {
    return own;
  }
  const isNeutral = labels.length === 0 || labels.some((label) => startsWith('agree', label));
  const choices = form?.fields.flatMap(({ type, value }) => (type === 'choice' ? value : [])) ?? [];
  const asked = isNeutral ? readWords([question, ...commandsAmong(choices)]) : {};
  // A button with no label is as likely to close its dialog.
  const reading =
    own.isCommand || !asked.risk
      ? own
      : { ...asked, isCommand: asked.isCommand && labels.length > 0 };
  const changed = form?.fields.filter(({ isChanged }) => isChanged) ?? [];
  return {
    ...raised(
      reading,
      riskOfHeading(element),
      riskIn(
        changed.map(({ label }) => label),
        'topics',
      ),
    ),
    form: form && purposeOf(form, element),
  };
}

/** A link to a page is judged by its address. Its words count if it names what it acts on, or says nothing else. */
function readLink(url: string, labels: string[]): ControlReading {
  const reading = readWords(commandsAmong(labels));
  const isBare = labels.some((label) =>
    ['delete', 'signOut', 'stop'].includes(riskNamedBy(label) ?? ''),
  );
  const namesObject = /[?&][^=&]*id=/i.test(url) && reading.risk === 'delete';
  return { ...reading, isCommand: reading.isCommand && (isBare || namesObject) };
}

export function readClick(element: Inspected): ControlReading {
  const { inputKind, link, labels, role, purpose } = element;
  if (purpose === 'opens' || purpose === 'formats') return {};
  if (inputKind === 'toggle') {
    // Ticking "Send me news" in a form does nothing until the form is sent.
    const reading = readWords(commandsAmong(labels));
    const own = raised(reading, riskIn(commandsAmong(labels), 'topics'), riskOfHeading(element));
    return { ...own, isCommand: reading.isCommand && role === 'button' };
  }
  if (inputKind !== 'none') return {};
  if (link?.isPlain) return readLink(link.url, labels);
  // A form that only gets, and has no field to fill in, is a link in all but name.
  const { form } = element;
  if (
    form?.method === 'get' &&
    form.hasAction &&
    form.fields.every(({ type }) => type === 'hidden')
  ) {
    return readLink(form.action, labels);
  }
  const isButton = role === 'button' || link !== undefined || element.form !== undefined;
  const reading = readButton(
    isButton ? labels : labels.filter((label) => countWords(label) <= MAX_COMMAND_WORDS),
    element,
  );
  return purpose === 'opensDialog' ? { ...reading, isCommand: false } : reading;
}

/** Whether only following it might act. */
export function mayAct(url: string, label: string): boolean {
  return (
    gradeOfAddress(url) !== undefined || riskIn(commandsAmong([label]), 'commands') !== undefined
  );
}

/** For a field that may save itself. */
export function readEntry(element: Inspected): ControlReading {
  return { risk: element.isSecret ? undefined : riskIn(commandsAmong(element.labels), 'topics') };
}

/** For an option of a native dropdown. */
export function readChoice(element: Inspected, choice: string): ControlReading {
  const reading = readWords(commandsAmong([choice]));
  return {
    ...raised(reading, readEntry(element).risk, riskIn(commandsAmong([choice]), 'topics')),
    isCommand: reading.isCommand && element.actsOnChange,
  };
}

/** For a key, which may activate the element or submit its form. */
export function readKey(element: Inspected, key: string, modifiers: string[]): ControlReading {
  const { inputKind, labels, form } = element;
  const isTyping = inputKind === 'text' || inputKind === 'preset';
  if (!isTyping && ['Delete', 'Backspace', '#'].includes(key)) {
    return { risk: 'delete', isCommand: key === 'Delete' };
  }
  if (key === ' ' || (key === 'Enter' && inputKind === 'none')) return readClick(element);
  if (key !== 'Enter') return readEntry(element);
  if (element.editor === 'terminal' || (element.editor === 'code' && modifiers.length > 0)) {
    return { risk: 'run', hasRiskyLabel: true };
  }
  const submitting = form
    ? readButton([form.submitLabel].filter(Boolean), element)
    : readEntry(element);
  const isMessageBox = isTyping && mentions('message', ...labels) && !mentions('search', ...labels);
  if (submitting.isCommand || !isMessageBox || modifiers.join() === 'Shift') return submitting;
  return { risk: 'send', isCommand: true };
}

/** For dropping something on the element, such as a bin. */
export function readDrop({ labels }: Inspected): ControlReading {
  // Here "drop" is the gesture, and not what is done to a table.
  return readWords(commandsAmong(labels).map((label) => label.replace(/\bdrop\b/gi, '')));
}

/** For the "OK" of a page's `confirm` or `prompt`. */
export function readQuestion(message: string): ControlReading {
  return readWords([message]);
}

/** For a tool that a page offers. Its description is prose, so only its first words count as a label. */
export function readTool({ name, title, description }: ToolDefinition): ControlReading {
  const opening = wordsIn(description).slice(0, MAX_COMMAND_WORDS).join(' ');
  return readWords(commandsAmong([name, title, opening], MAX_BUTTON_WORDS));
}
