import { OPERATIONS } from '../../bridge/protocol/operations.ts';
import { pageResultSchema } from '../../bridge/protocol/results.ts';
import { wordPage } from '../wording/observation.ts';
import { defineAction } from './action.ts';

export const OBSERVE_ACTIONS = [
  defineAction({
    name: 'observe.read',
    summary: 'See the screen, or read or search the whole page.',
    notes:
      'With no arguments: the screen, as a diff where that is shorter (full: true for all of it). find gives the lines that hold a text, with refs. sections reads the whole page, and ref one part of it. A long answer ends with a cursor for the rest; maxChars makes each page longer.',
    effect: 'read',
    args: OPERATIONS['page.read'].args,
    result: pageResultSchema,
    run: (args, { call }) => call('page.read', args),
    render: wordPage,
  }),
];
