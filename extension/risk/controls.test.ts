import { expect, test } from 'vitest';

const button = (label, more = {}) => ({
  role: 'button',
  inputKind: 'none',
  labels: [label],
  language: 'en',
  ...more,
});
const submit = (label, language) =>
  button(label, { language, form: { method: 'post', submitLabel: label, choices: [] } });

test.each([
  [button('Delete repository'), 'delete'],
  [button('Place your order'), 'pay'],
  [button('退出登录'), 'signOut'],
  [submit('Überweisen', 'de'), 'submit'],
  [submit('Enviar', 'es'), 'submit'],
  [submit('', 'en'), 'submit'],
  [submit('Search', 'en'), undefined],
  [button('Deleted items'), undefined],
  [
    button('Please pay the attached invoice by Friday', {
      link: { url: 'https://a.example/mail/7' },
    }),
    undefined,
  ],
])('a click on %j is %s', (element, consequence) => {
  expect(consequenceOfClick(element)).toBe(consequence);
});

test('Enter in a field counts as its form’s button', () => {
  const field = { ...submit('Pay now', 'en'), inputKind: 'text', labels: ['Amount'] };
  expect(consequenceOfKey(field, 'Enter', false)).toBe('pay');
  expect(consequenceOfKey(field, 'Delete', false)).toBeUndefined();
});

test.each([
  ['/user/logout', 'signOut'],
  ['/users/sign_out?next=/', 'signOut'],
  ['/mail/7/delete/', 'delete'],
  ['/deleteAccount.php', 'delete'],
  ['/index.php?action=remove&id=7', 'delete'],
  ['/list?unsubscribe=1', 'delete'],
  ['/%E5%88%A0%E9%99%A4/7', 'delete'],
  ['/transfer?to=7&amount=40', 'pay'],
  ['/search?q=delete', undefined],
  ['/library/remove.html', undefined],
  ['/blog/how-to-delete-a-branch-in-git', undefined],
  ['/post/7/%zz', undefined],
  ['/deleted-items', undefined],
])('opening %s is %s', (path, consequence) => {
  expect(consequenceOfUrl(`https://a.example${path}`)).toBe(consequence);
});
