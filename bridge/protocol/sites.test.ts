import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BrowserError } from './errors.ts';
import { levelByRules, parseRule, parseSite, siteMatches, siteOf } from './sites.ts';

test.each([
  ['example.com', 'https://example.com'],
  [' HTTPS://Example.COM.:443/inbox?q=1 ', 'https://example.com'],
  ['example.com:8443', 'https://example.com:8443'],
  ['localhost:3000', 'http://localhost:3000'],
  ['[::1]:3000', 'http://[::1]:3000'],
  ['*.example.co.uk', 'https://*.example.co.uk'],
  ['bücher.example', 'https://xn--bcher-kva.example'],
])('%j is the site %s', (text, site) => expect(parseSite(text)).toBe(site));

test.each([
  '',
  '*',
  '*.com',
  '*.co.uk',
  '*.github.io',
  '*.10.0.0.1',
  'a.*.com',
  'a.com,b.com',
  'file:///x',
  'a.example@b.example',
])('%j is no site', (text) => expect(() => parseSite(text)).toThrow('is not a site'));

test.each([
  ['https://a.example/x', true],
  ['https://A.EXAMPLE./x', true],
  ['https://mail.a.example', true],
  ['https://a.example@b.example', false],
  ['https://a.example.b.example', false],
  ['https://xa.example', false],
  ['https://a.example:8443', false],
  ['http://a.example', false],
  ['https://а.example', false],
])('*.a.example covers %s: %s', (url, covered) => {
  expect(siteMatches(parseSite('*.a.example'), siteOf(url))).toBe(covered);
});

test('a rule is at the level act unless it names one', () => {
  expect(parseRule('a.example')).toEqual({ site: 'https://a.example', level: 'act' });
  expect(parseRule('a.example = Read').level).toBe('read');
  expect(parseRule('https://a.example/=read').level).toBe('read');
  for (const text of ['a.example/read', 'https://a.example/?mode=script', 'a.example/?q=1=read']) {
    expect(() => parseRule(text)).toThrow('takes no path');
  }
});

test('any text is refused with a cause, or has one stable spelling', () => {
  const texts = fc.oneof(
    fc.string(),
    fc.webUrl(),
    fc.domain().map((domain) => `*.${domain}`),
  );
  fc.assert(
    fc.property(texts, (text) => {
      let site;
      try {
        site = parseSite(text);
      } catch (error) {
        return void expect(error).toBeInstanceOf(BrowserError);
      }
      expect(parseSite(site)).toBe(site);
    }),
  );
});

test('a block wins, and the order of rules never matters', () => {
  const sites = ['https://m.a.example', 'https://*.m.a.example', 'https://*.a.example'];
  const rule = fc.record({
    site: fc.constantFrom(...sites),
    level: fc.constantFrom('read', 'act', 'blocked'),
  });
  fc.assert(
    fc.property(fc.uniqueArray(rule, { selector: ({ site }) => site }), (rules) => {
      const level = levelByRules(rules, sites[0]);
      expect(levelByRules(rules.toReversed(), sites[0])).toBe(level);
      expect(level === 'blocked').toBe(rules.some((each) => each.level === 'blocked'));
    }),
  );
});
