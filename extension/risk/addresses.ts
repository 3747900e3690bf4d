// A signed-in GET can act too. This tells the addresses that read as if it would.
import type { Grade, Risk } from '../messages/changes.ts';
import { gravest, riskNamedBy, wordsIn } from './words.ts';

/** Its value says what the server is to do. */
export const COMMAND_PARAMETER =
  /^_?(action\d?|act|do|op|operation|cmd|command|method|task|mode|intent|controller)$/i;
/** A server asks for such a token only where a request changes something. */
const FORGERY_TOKEN = /csrf|xsrf|^_(wp|ajax_)?nonce$|^(sectok|sesskey|authenticity_token)$/i;
/** Under these, a path names the subject of a text or a file. */
const READING_FOLDER =
  /^(wiki|docs?|documentation|manual|reference|library|help|blog|news|articles?|questions|tags?|topics?|dictionary|define|search|tree|blob|src|raw)$/i;
const DOCUMENT = /\.(html?|md|pdf|txt|[cm]?js|css|svg|png|jpe?g|gif|webp|woff2?|wasm|map)$/i;
const PROGRAM = /\.(php|aspx?|jsp|cgi)$|^\/(log|sign)-?out\.html?$/i;
const ID = /^(\d+|[\da-f-]{16,})$/i;
const MAX_COMMAND_WORDS = 3;

/** Commands that are too short or too common to count in a label. */
const SHORT_COMMANDS: Record<string, Risk | undefined> = {
  del: 'delete',
  cancel: 'delete',
  transfer: 'pay',
  approve: 'access',
  restart: 'stop',
};
/** In an address these name pages. */
const PAGE_WORD = /^(post|tweet|checkout|check out|trash|wire|sell|authori[sz]e|\w+ password)$/;
/** These need no object. Without one, `/transfer` or `/send` is only the page with the form. */
const COMPLETE_RISKS: (Risk | undefined)[] = ['signOut', 'delete', 'stop'];

export function segmentsOf({ pathname }: URL): string[] {
  // A parameter's parser decodes what it can, and never throws.
  const path = new URLSearchParams(`path=${pathname.replaceAll('&', '/')}`).get('path') ?? '';
  return path.split('/').filter(Boolean);
}

function commandIn(part: string): Risk | undefined {
  const words = wordsIn(part.replace(/\.\w+$/, ''));
  if (words.length > MAX_COMMAND_WORDS) return undefined;
  const phrases = [words[0], words.at(-1), words.slice(0, 2).join(' '), words.slice(-2).join(' ')];
  return gravest(
    ...[...new Set(phrases)].map((phrase = '') =>
      PAGE_WORD.test(phrase)
        ? undefined
        : Object.hasOwn(SHORT_COMMANDS, phrase)
          ? SHORT_COMMANDS[phrase]
          : riskNamedBy(phrase),
    ),
  );
}

function riskOfPath(url: URL): Risk | undefined {
  const segments = segmentsOf(url);
  const lastId = segments.findLastIndex((segment) => ID.test(segment));
  const isInFolder = segments.slice(lastId + 1, -1).some((segment) => READING_FOLDER.test(segment));
  const isProgram = /[?&]\w*ids?=/i.test(url.search) || PROGRAM.test(url.pathname);
  const isText = !isProgram && (isInFolder || DOCUMENT.test(url.pathname));
  // The start of a path names things, and "Hugh_Grant" is a title.
  const ending = segments.filter((segment) => !ID.test(segment)).slice(-2);
  const commands = isText ? [] : ending.filter((segment) => !/^\p{Lu}.*[_ ]/u.test(segment));
  const risk = gravest(...commands.map(commandIn));
  return COMPLETE_RISKS.includes(risk) || lastId >= 0 || url.search !== '' ? risk : undefined;
}

/** Undefined for an address that reads like a page's. */
export function gradeOfAddress(address: string): Exclude<Grade, 'harmless'> | undefined {
  const url = URL.parse(address);
  if (!url) return undefined;
  const parameters = [...url.searchParams];
  const commands = parameters.flatMap(([name, value]) => {
    if (COMMAND_PARAMETER.test(name)) return value;
    // "logout_redirect" and "can_delete" describe a page, and so does "delete=false".
    return wordsIn(name).length === 1 && !/^(0|false|no)$/i.test(value) ? name : [];
  });
  const risk = gravest(riskOfPath(url), ...commands.map(commandIn));
  const has = (pattern: RegExp): boolean => parameters.some(([name]) => pattern.test(name));
  // By itself a plain "token" is as likely the key to a page or a file.
  const isSigned = has(FORGERY_TOKEN) || (has(/token$/i) && has(COMMAND_PARAMETER));
  return risk ?? (isSigned ? 'ordinary' : undefined);
}
