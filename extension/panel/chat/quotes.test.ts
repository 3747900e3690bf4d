import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoteIn, withHighlight, withoutHighlight } from './quotes.ts';

test.each([
  [['“a b”'], 'a b'],
  [['"a "b" c".'], 'a "b" c'],
  [['「包邮」'], '包邮'],
  [['a b', 'It says “', '” there'], 'a b'],
  [['the shop'], undefined],
  [['“a” and more'], undefined],
  [['“ ”'], undefined],
])('the link %j quotes %j', (texts, quote) => {
  expect(quoteIn(...texts)).toBe(quote);
});

test('any text stays text in the address, which still names the same page', () => {
  const urls = fc.constantFrom(
    'https://a.test/x?y=1',
    'https://a.test/#/inbox/7',
    'https://a.test/#top:~:text=old',
  );
  fc.assert(
    fc.property(urls, fc.string({ unit: 'grapheme', minLength: 1 }), (url, text) => {
      const { href } = new URL(withHighlight(url, [text]));
      const [first] = href.slice(href.indexOf(':~:text=') + ':~:text='.length).split('&');
      expect([withoutHighlight(href), decodeURIComponent(first), /[-,]/.test(first)]).toEqual([
        withoutHighlight(url),
        text,
        false,
      ]);
    }),
  );
});
