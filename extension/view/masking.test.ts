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
  ['{"token":{"value":"a}"},"tokens":["b"],"n":1}', '{"token":"***","tokens":"***","n":1}'],
  ['{"total_tokens":12.5,"secretary":"Ann"}', '{"total_tokens":12.5,"secretary":"Ann"}'],
  ['"{\\"access_token\\":\\"abc\\"}"', '"{\\"access_token\\":\\"***\\"}"'],
  ['to=/cb?token=abc&n=1', 'to=/cb?token=***&n=1'],
  ['<meta name="csrf-token" content="abc">', '<meta name="csrf-token" content="***">'],
  ['sent Bearer abc.def.123', 'sent Bearer ***'],
  ['; name="csrf"\r\n\r\nabc\r\n', '; name="csrf"\r\n\r\n***\r\n'],
])('%j is masked by name', (text, masked) => {
  expect(new Secrets().mask(text)).toBe(masked);
});

test('a short setting in a cookie masks no ordinary words', () => {
  const secrets = new Secrets();
  expect(secrets.takeHeader('Cookie', 'lang=english; sid=abc123xy')).toBe('***');
  expect(secrets.mask('english abc123xy')).toBe('english ***');
});

test('a short secret spoils no number, and a cookie is known decoded too', () => {
  const secrets = new Secrets();
  secrets.add('123');
  secrets.takeHeader('cookie', 'connect.sid=s%3Acanary.value');
  expect(secrets.mask('{"price":1234.5,"id":91230,"c":123,"d":"s:canary.value"}')).toBe(
    '{"price":1234.5,"id":91230,"c":"***","d":"***"}',
  );
});
