// A tool call, as the panel shows it in either language.
import { z } from 'zod';
import type { ItemOf } from '../../../bridge/protocol/chat.ts';
import { parseJson } from '../../../bridge/protocol/json.ts';
import { LABELS } from '../../tools/catalogue.ts';
import type { CallRow } from '../web-contract.ts';

export const QUESTION_TOOL = 'ask_user_question';

const OTHER_TOOL = { en: 'Use another tool', zh: '使用其他工具' };
/** Their subject is an address, a search or a name. That of any other action is in the tools' own English. */
const NAMES_ITS_SUBJECT =
  /^(target\.(open|download)|act\.goto|crawl\.crawl|runtime\.request_access|automation\.(run|search))$/;

const askedSchema = z.object({ questions: z.array(z.object({ question: z.string() })) });
const answeredSchema = z.object({
  answers: z.array(z.object({ selected: z.array(z.string()), custom: z.string().optional() })),
});

function plainSubject(action: string, subject: string): string {
  if (NAMES_ITS_SUBJECT.test(action)) return subject;
  const names = subject.matchAll(/"((?:[^"\\]|\\.)+)"/g);
  return Array.from(names, ([, name = '']) => `“${name.replace(/\\(.)/g, '$1')}”`).join(' → ');
}

export function stepOf(
  id: string,
  { summary, wait, outcome, files }: CallRow,
  hasEnded: boolean,
): ItemOf<'step'> {
  const waiting = wait?.kind === 'prompt' ? 'waitsInHost' : 'waits';
  const state = hasEnded ? (outcome?.kind ?? 'ended') : wait ? waiting : 'running';
  return {
    kind: 'step',
    id,
    site: summary.site,
    parts: summary.parts.map(({ action, subject }) => ({
      label: (Object.hasOwn(LABELS, action) && LABELS[action]) || OTHER_TOOL,
      subject: plainSubject(action, subject),
    })),
    state,
    detail: hasEnded && state !== 'done' ? outcome?.detail : undefined,
    files: files?.length ? files : undefined,
  };
}

export function questionsIn(args: string): string[] {
  return (
    askedSchema.safeParse(parseJson(args)).data?.questions.map(({ question }) => question) ?? []
  );
}

/** Empty if the question was passed over. */
export function answersIn(result: string): string[] {
  const { answers = [] } = answeredSchema.safeParse(parseJson(result)).data ?? {};
  return answers.map(({ selected, custom }) => [...selected, custom].filter(Boolean).join(', '));
}
