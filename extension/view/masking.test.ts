import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from './masking.ts';

test('a known secret is masked however a request spells it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (tail) => {
      const secret = `canary${tail}`;
      const secrets = new Secrets();
      secrets.add(secret);
      const spellings = [
        secret,
        JSON.stringify([secret]),
        new URLSearchParams({ q: secret }),
        encodeURIComponent(secret),
      ];
      expect(secrets.mask(spellings.join('\n'))).not.toContain('canary');
    }),
  );
});

test.each([
  ['{"access_token":"a\\"b","n":1}', '{"access_token":"***","n":1}'],
  ['user=ann&password=x%20y&page=2', 'user=ann&password=***&page=2'],
  ['{pin: 1234, count: 5}', '{pin: "***", count: 5}'],
  ['; name="csrf"\r\n\r\nabc\r\n', '; name="csrf"\r\n\r\n***\r\n'],
])('%j is masked by name', (text, masked) => {
  expect(new Secrets().mask(text)).toBe(masked);
});

test('a short setting in a cookie masks no ordinary words', () => {
  const secrets = new Secrets();
  expect(secrets.takeHeader('Cookie', 'lang=english; sid=abc123xy')).toBe('***');
  expect(secrets.mask('english abc123xy')).toBe('english ***');
});
