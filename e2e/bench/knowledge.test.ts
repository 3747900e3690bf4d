import { expect, test } from 'vitest';
import { Knowledge } from './knowledge.ts';
import { refFinder } from './tools/peer.ts';

function knowing(...answers) {
  const knowledge = new Knowledge('Rename the user "vera" to "Lind".', refFinder(/ref=(\w+)/));
  knowledge.answers.push(...answers);
  return knowledge;
}

const link = (name) => ({ type: 'click', role: 'link', name });

test('a ref comes from the newest answer that has one', () => {
  const known = knowing('link "Users" [ref=e1]', 'link "Users" [ref=e2]', 'Saved');
  expect(known.target(link('Users')).ref).toBe('e2');
});

test('a locator needs a name that the task gives or an answer has shown', () => {
  const known = knowing('Groups');
  expect(known.target(link('Groups'))).toEqual(link('Groups'));
  expect(known.target(link('vera'))).toEqual(link('vera'));
  expect(() => known.target(link('Users'))).toThrow('No answer has shown link "Users"');
});

test('a value and the words of a search must be in the task', () => {
  const known = knowing('textbox "Name" [ref=e1]');
  const step = { type: 'fill', role: 'textbox', name: 'Name' };
  expect(known.target({ ...step, value: 'Lind' }).ref).toBe('e1');
  expect(() => known.target({ ...step, value: 'Berg' })).toThrow('Berg');
  known.checkLook({ pattern: 'textbox|link "user' });
  expect(() => known.checkLook({ pattern: 'user|submit' })).toThrow('submit');
});

test.each([
  ['- paragraph: Lind', true],
  ['- textbox "Name": Lind', false],
  ['No matches found for "Lind".', false],
  ['Found 1 match for "Lind":\n- textbox "Name": Lind', false],
])('whether %j shows the result is %s', (answer, isShown) => {
  expect(knowing('Lind', answer).lastAnswerShows('Lind')).toBe(isShown);
});
