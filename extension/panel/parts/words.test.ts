import { expect, test } from 'vitest';
import en from '../../public/_locales/en/messages.json' with { type: 'json' };
import zh from '../../public/_locales/zh_CN/messages.json' with { type: 'json' };

const slotsOf = (messages) =>
  Object.fromEntries(
    Object.entries(messages).map(([key, { message }]) => [key, message.match(/\$\d/g)?.sort()]),
  );

test('Chinese has every message, with the same slots', () => {
  expect(slotsOf(zh)).toStrictEqual(slotsOf(en));
});
