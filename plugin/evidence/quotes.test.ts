import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkQuote, findQuote } from './quotes.ts';

const VIEW = [
  '# Returns',
  'It isn’t free: see [4] link "our \\"terms\\"" , or pay $1,000.50 (-5% for members).',
  '| Plan | Price |',
  '- Basic\\|Plus costs €20',
  '[7] textbox "Note" required value="typed by the agent"',
  '» 2 screens below: # Made up by us',
  '水壶售价１９９元，[9] link "包邮" 到家。',
].join('\n');
const find = (quote) => findQuote({ kind: 'screen', text: VIEW }, quote);

test.each([
  ["it ISN'T free", ['It isn’t free']],
  ['see our "terms", or pay', ['see our "terms" , or pay']],
  ['$1,000.50', ['$1,000.50']],
  ['Returns. It isn’t', ['Returns', 'It isn’t']],
  ['Plan: Price', ['Plan', 'Price']],
  ['Basic|Plus costs €20', ['Basic|Plus costs €20']],
  ['售价199元，包邮到家', ['售价１９９元，包邮 到家']],
])('%j is found, in the spelling of the page', (quote, lines) => {
  expect(find(quote)).toEqual(lines);
});

test.each([
  'It is free',
  'It isn',
  'pay $1,000',
  'pay $10,005.0',
  'pay €1,000.50',
  '$1,000.50 (5% for members)',
  '5% for members',
  'costs €2',
  'It isn’t … pay',
  'typed by the agent',
  'Made up by us',
  'link our',
  '售价19元',
  '…',
])('%j is not', (quote) => {
  expect(find(quote)).toBe(undefined);
});

test.each([
  ['Balance –250', 'Balance 250'],
  ['A fee of .5%', 'A fee of 5%'],
  ['Add 1/2 cup', '2 cup'],
  ['It costs 1 299 €', 'costs 1'],
  ['It costs 1\u202f299 €', '299 €'],
  ['Only < 50% agree', '> 50% agree'],
  ['It was 2024. Sales fell', '2019. Sales fell'],
  ['a ≠ b', 'a = b'],
  ['Refunds ✗', 'Refunds ✓'],
])('%j does not say %j', (text, quote) => {
  expect(findQuote({ kind: 'read', text }, text)).toEqual([text]);
  expect(findQuote({ kind: 'read', text }, quote)).toBe(undefined);
});

test.each([
  ['1. Open the box', '1. Open the box'],
  ['Pages 10–12 apply', 'Pages 10-12 apply'],
  ['It costs 1\u00a0299 €', 'costs 1 299 €'],
  ['It ended.5 came', '5 came'],
])('%j says %j', (text, quote) => {
  expect(findQuote({ kind: 'read', text }, quote)).toBeDefined();
});

test("what the agent has typed into an editor is no quote, and the person's selection is one", async () => {
  const url = 'https://a.test/';
  const typed = 'The bank has agreed to a refund';
  const entry = { kind: 'read', url, text: `Draft\n${typed}`, typed: [typed] };
  const archive = { heads: [entry], find: async () => entry };
  const verdictOn = async (quote) =>
    (await checkQuote(archive, url, quote, [{ url, text: 'Far down the page' }])).verdict;
  expect(
    await Promise.all(['Draft', 'Draft The bank has agreed', 'far down'].map(verdictOn)),
  ).toEqual(['found', 'missing', 'found']);
});

test('any run of whole words is found, and none with a word left out', () => {
  const words = fc.uniqueArray(fc.stringMatching(/^[a-z]{1,6}$/), { minLength: 3, maxLength: 20 });
  fc.assert(
    fc.property(words, fc.nat(), (all, from) => {
      const entry = { kind: 'read', text: all.join(' ') };
      const run = all.slice(from % (all.length - 2));
      expect(findQuote(entry, run.join('\n'))).toEqual([run.join(' ')]);
      expect(findQuote(entry, run.toSpliced(1, 1).join(' '))).toBe(undefined);
    }),
  );
});

test("a quote is found on the page that has it, and never in what the model's script returned", async () => {
  const entries = [
    { observationId: '1', kind: 'read', url: 'https://a.test/', text: 'First page' },
    {
      observationId: '2',
      kind: 'data',
      url: 'https://b.test/',
      text: '[{"name":"A row\\nof data"}]',
    },
    {
      observationId: '3',
      kind: 'data',
      url: 'https://a.test/',
      text: '"Invented"',
      isScripted: true,
    },
  ];
  const archive = {
    heads: entries,
    find: async (id) => entries.find(({ observationId }) => observationId === id),
  };
  expect(await checkQuote(archive, 'https://a.test#top', 'row of data')).toMatchObject({
    verdict: 'found',
    url: 'https://b.test/',
  });
  expect(await checkQuote(archive, 'https://a.test#top', 'Invented')).toEqual({
    verdict: 'missing',
  });
  expect(await checkQuote(archive, 'https://c.test/', 'Invented')).toEqual({ verdict: 'unread' });
});
