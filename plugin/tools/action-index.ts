import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import type { Action } from '../actions/shared/action.ts';
import type { Prompts } from '../config/prompts.ts';
import { ACTIONS, findAction, groupOf, GROUPS, nearestAction } from './catalogue.ts';
import { ROOT_GUIDE } from './guidance.ts';
import { counterpartOf } from './other-names.ts';
import { jsonSchemaOf, PAGE_LEGEND, shapeOf, TARGET_LEGEND } from './shape.ts';

const MAX_MATCHES = 5;
const word = z.string().trim().min(1).max(200).optional();

export const indexArgsSchema = z.strictObject({ group: word, action: word, query: word });

export function reworded(actions: readonly Action[], prompts: Prompts): Action[] {
  return actions.map((action) => ({ ...action, ...prompts.actions?.[action.name] }));
}

function describe(actions: Action[], withNotes: boolean): string {
  const lines = actions.map(({ name, args, summary, notes }) =>
    [name, shapeOf(args), '-', summary, withNotes && notes].filter(Boolean).join(' '),
  );
  if (lines.some((line) => line.includes('TARGET'))) lines.push(TARGET_LEGEND);
  if (actions.some(({ args }) => jsonSchemaOf(args).properties?.since)) lines.push(PAGE_LEGEND);
  return lines.join('\n');
}

function inGroup(group: string): Action[] {
  const actions = ACTIONS.filter(({ name }) => groupOf(name) === group);
  if (actions.length > 0) return actions;
  throw new BrowserError('NOT_FOUND', `There is no group ${JSON.stringify(group)}.`, {
    hint: `Name one of ${GROUPS.join(', ')}.`,
  });
}

function matching(query: string): Action[] {
  const ours =
    counterpartOf(query)?.[1] ?? query.toLowerCase().replace(/^browser_([a-z]+)_/, '$1.');
  const named = ACTIONS.filter(({ name }) => name === ours);
  if (named.length > 0) return named;
  const terms = query.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const scoreOf = ({ name, summary, notes = '' }: Action): number => {
    const fields = [name, name, summary, summary, notes].map((field) => field.toLowerCase());
    return terms.flatMap((term) => fields.filter((field) => field.includes(term))).length;
  };
  const found = ACTIONS.filter(scoreOf).sort((a, b) => scoreOf(b) - scoreOf(a));
  return found.length > 0 ? found.slice(0, MAX_MATCHES) : [findAction(nearestAction(query))];
}

function overview({ rootGuide = ROOT_GUIDE, rootNote }: Prompts): string {
  const groups = GROUPS.map((group) =>
    inGroup(group)
      .map(({ name }) => name)
      .join(' '),
  );
  return [...groups, 'Ask with group or action for the arguments.', rootGuide, rootNote]
    .filter(Boolean)
    .join('\n');
}

export function readIndex(
  { group, action, query }: z.infer<typeof indexArgsSchema>,
  prompts: Prompts,
): string {
  if (action) {
    const name = group && !action.includes('.') ? `${group}.${action}` : action;
    return describe(reworded([findAction(name)], prompts), true);
  }
  if (group) return describe(reworded(inGroup(group), prompts), true);
  if (!query) return overview(prompts);
  return [describe(reworded(matching(query), prompts), false), counterpartOf(query)?.[2]]
    .filter(Boolean)
    .join('\n');
}
