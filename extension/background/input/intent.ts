// What a handler wants to do to a page, and what that may bring about.
import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Chord, Modifier } from '../../../bridge/protocol/keys.ts';
import { holdsMaskedUrl, WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { revealInvisible, shorten } from '../../../bridge/protocol/text.ts';
import type { ConfirmCard } from '../../messages/cards.ts';
import type { Outgoing } from '../../messages/changes.ts';
import { type Inspected, SECRET_VALUE } from '../../messages/content.ts';
import type { ToolDefinition } from '../../messages/page-tools.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import type { ControlReading } from '../../risk/circumstances.ts';
import {
  readChoice,
  readClick,
  readDrop,
  readEntry,
  readKey,
  readQuestion,
} from '../../risk/controls.ts';
import type { Confirmation } from '../access/confirmations.ts';
import type { OpenDialog } from '../debugger/page-activity.ts';
import type { Frame } from '../page/frame.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { StagedFile } from '../sessions/staged-files.ts';
import { usesClipboard } from './key-events.ts';
import type { ResolvedTarget } from './target.ts';

export interface Click {
  button: 'left' | 'right' | 'middle';
  count: number;
  held: Modifier[];
}

export type ElementIntent = { target: ResolvedTarget } & (
  | { kind: 'click'; click: Click }
  | { kind: 'press'; chord: Chord; key: string }
  | { kind: 'fill'; text: string }
  | { kind: 'select'; choice: string }
  | { kind: 'drop'; source: ResolvedTarget }
  | { kind: 'upload'; files: StagedFile[] }
  /** These two only move the pointer or the focus. */
  | { kind: 'hover' | 'leaveField' }
);

export type PageIntent =
  | { kind: 'dialog'; dialog: OpenDialog; url: string; accept: boolean; text?: string }
  | { kind: 'print'; url: string; name: string }
  | { kind: 'restore'; url: string; stateId: string }
  | { kind: 'script'; frame: Frame; source: string; hash: string; name?: string; inputs?: object };

export interface ToolIntent {
  kind: 'tool';
  frame: Frame;
  tool: ToolDefinition;
  input: Record<string, unknown>;
}

export type Intent = ElementIntent | PageIntent | ToolIntent;

/** What a card would say of an input to an element. */
export interface ElementDeed extends Pick<ConfirmCard, 'verb' | 'key'> {
  reading: ControlReading;
  /** It is confirmed by a rule of its own, whatever it sends. */
  transfer?: 'upload' | 'download';
  /** Shown in place of the fields around it. */
  fields?: ConfirmCard['fields'];
  /** What else a yes must be tied to. */
  bound?: unknown;
}

export function deedOf(intent: ElementIntent): ElementDeed {
  const { info } = intent.target;
  const transfer = info.link?.downloads && linkFollowedBy(intent) ? 'download' : undefined;
  switch (intent.kind) {
    case 'click': {
      const { click } = intent;
      return {
        reading: readClick(info),
        transfer,
        verb: click.count > 1 ? 'clickRepeatedly' : 'click',
        bound: click,
      };
    }
    case 'press': {
      const { chord, key } = intent;
      return { reading: readKey(info, chord.key, chord.modifiers), transfer, verb: 'press', key };
    }
    case 'fill': {
      const value = info.isSecret ? SECRET_VALUE : shorten(intent.text, 2000);
      return {
        reading: readEntry(info),
        verb: 'fill',
        fields: [{ name: info.name, value }],
        bound: intent.text.length,
      };
    }
    case 'select':
      return {
        reading: readChoice(info, intent.choice),
        verb: 'select',
        fields: [{ name: info.name, value: intent.choice }],
      };
    case 'drop': {
      const { role, name, handle } = intent.source.info;
      return {
        reading: readDrop(info),
        verb: 'drop',
        fields: [{ name: role, value: name }],
        bound: handle,
      };
    }
    case 'upload':
      return {
        reading: {},
        transfer: 'upload',
        verb: 'upload',
        fields: intent.files.map(({ name, content }) => ({ name, value: wordBytes(content.size) })),
        bound: intent.files.map(({ digest }) => digest),
      };
    case 'hover':
    case 'leaveField':
      return { reading: {}, verb: 'hover' };
  }
}

/** The card for an input that has no element. Undefined for one that is never asked about. */
export function confirmationOf(
  intent: PageIntent,
  origin: string,
  tab: AgentTab,
): Confirmation | undefined {
  switch (intent.kind) {
    case 'dialog': {
      const {
        dialog: { type, message, url },
        text,
      } = intent;
      const { risk, isCommand } = readQuestion(message);
      const consequence = risk && isCommand ? risk : 'input';
      if (type === 'alert' || consequence === tab.lastInput?.confirmed) return undefined;
      return {
        origin,
        consequence,
        verb: 'click',
        element: { role: 'dialog', name: 'OK', row: shorten(message, 300) },
        fields: text ? [{ name: type, value: shorten(text, 500) }] : [],
        binding: `${tab.name} ${JSON.stringify([url, message, text])}`,
      };
    }
    // It has been confirmed as a download.
    case 'print':
      return undefined;
    case 'restore':
      return {
        origin,
        consequence: 'input',
        verb: 'fill',
        element: { role: 'site', name: intent.url },
        fields: [],
        binding: `restore ${intent.stateId}`,
      };
    case 'script': {
      const { frame, source, hash, name = '', inputs } = intent;
      const given = inputs ? [{ name: 'Inputs', value: JSON.stringify(inputs) }] : [];
      return {
        origin,
        consequence: 'script',
        verb: 'run',
        element: { role: 'JavaScript', name: shorten(name, 100), row: `SHA-256 ${hash}` },
        fields: [{ name: 'JavaScript', value: revealInvisible(source) }, ...given],
        binding: `${tab.name} ${JSON.stringify([frame.documentId, hash, inputs])}`,
      };
    }
  }
}

export interface Link {
  url: string;
  opensTab: boolean;
  /** A form's. */
  method?: string;
}

/** Where activating the element leads, if the page's scripts leave it alone. */
export function linkOf(
  { link, form, inputKind }: Inspected,
  by: 'click' | 'Enter',
): Link | undefined {
  const submits = form && (inputKind === 'none' || by === 'Enter');
  return submits ? { url: form.action, opensTab: form.opensTab, method: form.method } : link;
}

/** Where the input leads. The mouse button and the keys that are held can make that a new tab. */
export function linkFollowedBy(intent: ElementIntent): Link | undefined {
  const { info } = intent.target;
  if (intent.kind === 'click' && intent.click.button !== 'right') {
    const { button, held } = intent.click;
    const link = linkOf(info, 'click');
    return (
      link && {
        ...link,
        opensTab: link.opensTab || button === 'middle' || held.some((key) => key !== 'Alt'),
      }
    );
  }
  if (intent.kind !== 'press' || !['Enter', ' '].includes(intent.chord.key)) return undefined;
  const link = linkOf(info, intent.chord.key === 'Enter' ? 'Enter' : 'click');
  const isModifiedLink = info.link !== undefined && intent.chord.modifiers.length > 0;
  return link && { ...link, opensTab: link.opensTab || isModifiedLink };
}

/** What the input would send, if the page's scripts leave it alone. */
export function outgoingOf(intent: ElementIntent): Outgoing | undefined {
  const { url = '', method } = linkFollowedBy(intent) ?? {};
  const { form, inputKind, isOneLine } = intent.target.info;
  if (!siteOf(url) || method === 'dialog') return undefined;
  if (!method || !form) {
    return gradeOfAddress(url) ? { transport: 'page', method: 'GET', url } : undefined;
  }
  const isNewLine =
    intent.kind === 'press' &&
    inputKind === 'text' &&
    !isOneLine &&
    intent.chord.modifiers.every((key) => key === 'Shift');
  if (form.isInvalid || isNewLine) return undefined;
  const fields = form.fields
    .filter(({ name }) => name !== '')
    .flatMap(({ name, sent }) => sent.map((value): [string, string] => [name, value]));
  if (method === 'post') return { transport: 'form', method: 'POST', url, body: { fields } };
  const { href } = Object.assign(new URL(url), { search: String(new URLSearchParams(fields)) });
  return gradeOfAddress(href) ? { transport: 'page', method: 'GET', url: href } : undefined;
}

/** Throws for input that no answer of the person's could make right. */
export function assertAcceptable(intent: ElementIntent | ToolIntent): void {
  if (
    intent.kind === 'click' &&
    intent.click.button === 'middle' &&
    intent.target.info.inputKind === 'text'
  ) {
    throw new BrowserError(
      'POLICY_DENIED',
      "A middle click in a field can paste the user's own selection.",
      { hint: 'Use a left click.' },
    );
  }
  if (intent.kind === 'press' && usesClipboard(intent.chord)) {
    throw new BrowserError(
      'POLICY_DENIED',
      "The clipboard is the user's own, so copy, cut and paste are not sent.",
      {
        hint: 'Read the text from the page, and write it with fill.',
      },
    );
  }
  if (intent.kind === 'fill' && holdsMaskedUrl(intent.text)) {
    throw new BrowserError(
      'INVALID_ARGS',
      `The text holds an address whose secret was masked as ${WITHHELD}.`,
      {
        hint: 'Writing it back would spoil that address. Add to the field with type, or ask the user.',
        hadNoEffect: true,
      },
    );
  }
  const json = intent.kind === 'tool' ? JSON.stringify(intent.input) : '';
  if (holdsMaskedUrl(json) || json.includes(`"${WITHHELD}"`)) {
    throw new BrowserError(
      'INVALID_ARGS',
      `The input holds a secret that was masked as ${WITHHELD}.`,
      {
        hint: 'Writing it back would spoil the real one. Leave it out, or ask the user.',
        hadNoEffect: true,
      },
    );
  }
}
