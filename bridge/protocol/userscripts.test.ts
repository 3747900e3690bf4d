import { expect, test } from 'vitest';
import { matchesPattern, parseUserscript, runsOn } from './userscripts.ts';

const HEADER = [
  '// ==UserScript==',
  '// @match https://*.example.com/*',
  '// @exclude-match *://*/admin*',
  '// @grant none',
  '// ==/UserScript==',
];

test.each([
  ['https://*.example.com/*', 'https://example.com/a', true],
  ['https://*.example.com/*', 'https://badexample.com/', false],
  ['https://example.com/*', 'https://example.com.evil.test/', false],
  ['https://example.com/*', 'http://example.com/', false],
  ['*://example.com:81/a*', 'http://example.com:81/ab?c', true],
  ['*://example.com:81/*', 'http://example.com/', false],
  ['<all_urls>', 'file:///etc/hosts', false],
])('%s on %s is %s', (pattern, url, expected) => {
  expect(matchesPattern(pattern, url)).toBe(expected);
});

test('a header with a BOM and CRLF reads the same, and exclusions hold', () => {
  const script = parseUserscript(`\uFEFF${HEADER.join('\r\n')}`);
  expect(script).toEqual(parseUserscript(HEADER.join('\n')));
  expect(['/a', '/admin'].map((path) => runsOn(script, `https://example.com${path}`))).toEqual([
    true,
    false,
  ]);
});

test('what is not supported is named', () => {
  const { errors } = parseUserscript(
    HEADER.with(3, '// @require https://example.com/a.js').join('\n'),
  );
  expect(errors.join()).toMatch(/@grant none.*@require/);
});
