import { BrowserError } from './errors.ts';
import { isWithinDomain } from './hosts.ts';
import { matchesGlob } from './text.ts';

export interface Userscript {
  name?: string;
  matches: string[];
  excludes: string[];
  grants: string[];
  errors: string[];
}

const PATTERN = /^(\*|https?):\/\/(\*|(?:\*\.)?[^/*:]+|\[[\da-f:]+\])(?::(\d+|\*))?(\/.*)$/i;
const ALL_URLS = '<all_urls>';

/** As Chrome reads one: a pattern with no port stands for every port. */
export function matchesPattern(pattern: string, address: string): boolean {
  const [, scheme = '', host = '', port = '*', path = ''] =
    PATTERN.exec(pattern === ALL_URLS ? '*://*/*' : pattern) ?? [];
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return false;
  const domain = URL.parse(`http://${host.replace(/^\*\./, '')}`)?.hostname ?? '';
  const isHost =
    host === '*' ||
    url.hostname === domain ||
    (host.startsWith('*.') && isWithinDomain(url.hostname, domain));
  const isPort = port === '*' || port === (url.port || (url.protocol === 'https:' ? '443' : '80'));
  const isScheme = scheme === '*' || url.protocol === `${scheme.toLowerCase()}:`;
  return isScheme && isHost && isPort && matchesGlob(path, url.pathname + url.search);
}

export function parseUserscript(source: string): Userscript {
  const lines = source.split(/\r\n?|\n/).map((line) => line.trim());
  const start = lines.findIndex((line) => /^\/\/\s*==UserScript==$/i.test(line));
  const end = lines.findIndex((line) => /^\/\/\s*==\/UserScript==$/i.test(line));
  const header = start < 0 || end < start ? undefined : lines.slice(start + 1, end);
  const valuesOf = (key: string): string[] =>
    (header ?? []).flatMap((line) => new RegExp(`^//\\s*@${key}\\s+(.+)$`).exec(line)?.[1] ?? []);
  const [matches, excludes, grants] = [
    valuesOf('match'),
    valuesOf('exclude-match'),
    valuesOf('grant'),
  ];
  const malformed = [...matches, ...excludes].filter(
    (each) => each !== ALL_URLS && !PATTERN.test(each),
  );
  const errors = [
    !header && 'It has no header from "// ==UserScript==" to "// ==/UserScript==".',
    header && matches.length === 0 && 'It needs an @match, such as https://example.com/*.',
    ...malformed.map(
      (each) => `${JSON.stringify(each)} is not a pattern like https://example.com/*.`,
    ),
    header && grants.join() !== 'none' && 'It needs "@grant none": there are no GM functions.',
    ...['require', 'resource', 'exclude'].map(
      (key) => valuesOf(key).length > 0 && `@${key} is not supported.`,
    ),
  ].filter((error) => typeof error === 'string');
  return { name: valuesOf('name')[0], matches, excludes, grants, errors };
}

export function runsOn({ matches, excludes }: Userscript, url: string): boolean {
  const isMatch = (pattern: string): boolean => matchesPattern(pattern, url);
  return matches.some(isMatch) && !excludes.some(isMatch);
}

export function assertRunsOn(source: string, url: string, shownUrl = url): Userscript {
  const script = parseUserscript(source);
  if (script.errors.length > 0) {
    throw new BrowserError(
      'INVALID_ARGS',
      `The userscript is not valid. ${script.errors.join(' ')}`,
    );
  }
  if (runsOn(script, url)) return script;
  throw new BrowserError(
    'POLICY_DENIED',
    `The userscript's @match does not cover ${shownUrl}. It did not run.`,
    {
      hint: 'Open a page that it was written for. A redirect may mean that a sign-in is needed.',
    },
  );
}
