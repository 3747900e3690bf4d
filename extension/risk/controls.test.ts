import { expect, test } from 'vitest';
import { readClick, readKey } from './controls.ts';

const button = (label, more = {}) => ({
  role: 'button',
  inputKind: 'none',
  labels: label ? [label] : [],
  ...more,
});
const link = (label, path) =>
  button(label, { role: 'link', link: { url: `https://a.example${path}`, isPlain: true } });
const formWith = (submitLabel, fields = []) => ({ method: 'post', submitLabel, fields });
/** With a "!" if it is asked about before it is used. */
const verdictOf = ({ risk, isCommand }) => risk && risk + (isCommand ? '!' : '');

test.each([
  [button('Delete repository'), 'delete!'],
  [button('Place your order'), 'pay!'],
  [button('Yes, delete my account permanently'), 'delete!'],
  ...[
    '退出登录',
    'Abmelden',
    'Cerrar sesión',
    'Se déconnecter',
    'Выйти',
    'تسجيل الخروج',
    '로그아웃',
  ].map((label) => [button(label), 'signOut!']),
  ...['Überweisen', '确认收货', 'भुगतान करें', 'Bayar', 'Satın al', 'Acquista'].map((label) => [
    button(label),
    'pay!',
  ]),
  [button('削除する'), 'delete!'],
  [button('Enviar'), 'send!'],
  [button('Make admin'), 'access!'],
  [button('Shut Down'), 'stop!'],
  [button('Reply'), 'send'],
  [button('Run'), 'run'],
  [button('OK', { question: 'Delete this file? Cancel OK' }), 'delete!'],
  [button('OK', { question: 'This cannot be undone. Are you sure?' }), 'delete'],
  [button('Continue', { heading: 'Transfer money' }), 'pay'],
  [
    button('Go', {
      form: formWith('Go', [{ type: 'choice', label: 'Action', value: 'Delete selected users' }]),
    }),
    'delete!',
  ],
  [
    button('Save', {
      form: formWith('Save', [{ type: 'toggle', label: 'Superuser status', isChanged: true }]),
    }),
    'access',
  ],
  [button('Make public', { role: 'switch', inputKind: 'toggle' }), 'access'],
  [button('Delete', { purpose: 'opensDialog' }), 'delete'],
  [link('Delete', '/x/7'), 'delete!'],
  [link('Send feedback', '/feedback'), 'send'],
  [
    button('Change password', {
      form: { ...formWith('Change password'), method: 'get', action: '/password', hasAction: true },
    }),
    'access',
  ],
  [button('Cancel', { question: 'Delete this file? Cancel OK' }), undefined],
  [
    button('Save', { form: formWith('Save', [{ type: 'toggle', label: 'Superuser status' }]) }),
    undefined,
  ],
  ...[
    'Deleted items',
    'Remove filter',
    'Merge cells',
    'Purchase history',
    'Deploy options',
    'Search',
    '',
  ].map((label) => [button(label), undefined]),
  [button('Send options', { purpose: 'opens' }), undefined],
  [button('Code block', { purpose: 'formats' }), undefined],
  [link('Please pay the attached invoice by Friday', '/mail/7'), undefined],
])('a click on %j is %s', (element, verdict) => {
  expect(verdictOf(readClick(element))).toBe(verdict);
});

const field = (label, more = {}) => button(label, { role: 'textbox', inputKind: 'text', ...more });

test.each([
  [field('Amount', { form: formWith('Pay now') }), 'Enter', [], 'pay!'],
  [field('Amount'), 'Delete', [], undefined],
  [button('Invoice', { role: 'row' }), 'Delete', [], 'delete!'],
  [button('Invoice', { role: 'row' }), '#', [], 'delete'],
  [field('Message', { form: formWith('') }), 'Enter', [], 'send!'],
  [field('Message'), 'Enter', ['Shift'], undefined],
  [field('Search messages'), 'Enter', [], undefined],
  [field('', { editor: 'code' }), 'Enter', ['Shift'], 'run'],
])('in %j the key %s with %j is %s', (element, key, modifiers, verdict) => {
  expect(verdictOf(readKey(element, key, modifiers))).toBe(verdict);
});
