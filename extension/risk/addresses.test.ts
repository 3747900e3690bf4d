import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gradeOfAddress } from './addresses.ts';

test.each([
  ['/user/logout', 'signOut'],
  ['/users/sign_out?next=/', 'signOut'],
  ['/abmelden', 'signOut'],
  ['/logout.html', 'signOut'],
  ['/tags/delete?id=3', 'delete'],
  ['/mail/7/delete/', 'delete'],
  ['/wiki/7/delete', 'delete'],
  ['/deleteAccount.php', 'delete'],
  ['/index.php?action=remove&id=7', 'delete'],
  ['/list?unsubscribe=1', 'delete'],
  ['/%E5%88%A0%E9%99%A4/7', 'delete'],
  ['/transfer?to=7&amount=40', 'pay'],
  ['/task/close?csrf_token=abc', 'ordinary'],
  ['/index.php?action=revert&token=abc', 'ordinary'],
  ['/files/7?token=abc', undefined],
  ['/transfer', undefined],
  ['/search?q=delete', undefined],
  ['/library/remove.html', undefined],
  ['/blog/how-to-delete-a-branch-in-git', undefined],
  ['/post/7/%zz', undefined],
  ['/deleted-items', undefined],
  ['/wiki/Hugh_Grant', undefined],
  ['/wiki/Lana_Del_Rey', undefined],
  ['/wiki/Transfer_learning', undefined],
  ['/en-US/docs/Web/API/Element/remove', undefined],
  ['/authorize?nonce=1&post_logout_redirect_uri=/', undefined],
  ['/constructor?toString=1', undefined],
])('opening %s is %s', (path, grade) => {
  expect(gradeOfAddress(`https://a.example${path}`)).toBe(grade);
});

test('no parameter makes a command harmless', () => {
  fc.assert(
    fc.property(
      fc.webQueryParameters(),
      (query) => gradeOfAddress(`https://a.example/mail/7/delete?${query}`) !== undefined,
    ),
  );
});
