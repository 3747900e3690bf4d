import { expect, test } from 'vitest';
import { canRunUnattended } from './recipes.ts';

test.each([
  ['https://a.example/orders', true],
  ['https://a.example/orders/{{id}}', true],
  ['https://a.example/?q={{what}}', true],
  ['https://a.example/#/orders/{{id}}', true],
  ['https://a.example/order-{{id}}', true],
  ['https://a.example/index.php?r={{page}}', false],
  ['https://a.example/my-app/x#{{page}}', false],
  ['https://a.example/?{{page}}', false],
  ['{{page}}', false],
  ['https://{{shop}}.a.example/orders', false],
  ['https://a.example/{{page}}', false],
  ['https://a.example/a{{page}}', false],
])('a recipe that opens %s can run unattended: %s', (url, can) => {
  const domains = ['a.example'];
  expect(canRunUnattended({ url, domains })).toBe(can);
  expect(
    canRunUnattended({ url: 'https://a.example/', domains, steps: [{ type: 'goto', url }] }),
  ).toBe(can);
});
