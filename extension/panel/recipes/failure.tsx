// Where a run has stopped and why, and the way on.
import { Wrench } from 'lucide-preact';
import { createContext, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { MAX_SELECTION_CHARS, type Selection } from '../../../bridge/protocol/chat.ts';
import { kindOfCode } from '../../../bridge/protocol/outcome.ts';
import type { Inputs, Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { shorten, stripInvisible } from '../../../bridge/protocol/text.ts';
import { sitesOf } from '../../messages/recipes.ts';
import type { RunFailure } from '../../messages/runs.ts';
import { Detail } from '../parts/detail.tsx';
import { lookUp, t } from '../parts/words.ts';
import { linesOf } from './content.tsx';
import { StepText } from './step-text.tsx';

/** The person's or a rule's own doing, which no other steps would mend. */
const NO_FAULT = /^(CANCELLED|STOPPED_BY_USER|USER_DENIED|APPROVAL_|INVALID_ARGS|LIMIT_)/;

/** Opens a new chat with that message in its composer. */
export const ChatOpener = createContext<(message: { text: string; selection: Selection }) => void>(
  () => undefined,
);

interface FailureProps {
  failure: RunFailure;
  /** Absent if the content that ran has been deleted since. */
  recipe: Recipe | undefined;
  /** Given if the agent can fork it. */
  id?: string;
  inputs?: Inputs;
  /** Its site is sensitive, so nothing that the page has shown goes to the agent. */
  isPrivate?: boolean;
}

export function Failure({ failure, recipe, id, inputs, isPrivate }: FailureProps): JSX.Element {
  const { index, action, errorCode, message, row, needsSignIn, effect, candidates = [] } = failure;
  const openChat = useContext(ChatOpener);
  const lines = recipe ? linesOf(recipe) : [];
  const step = lines.find(({ number }) => number === index)?.step;
  const [site] = recipe ? sitesOf(recipe) : [];
  const place =
    index === 0
      ? t('failedAtStart')
      : action === 'postcondition'
        ? t('failedAtEnd')
        : t('failedAtStep', String(index));
  // The page's words go as a quote, which the agent takes for data and not for the person's wish.
  const nearest = candidates.map(({ role, name }) => `${role} ${name}`);
  const facts = JSON.stringify({
    step: index,
    action,
    errorCode,
    ...(!isPrivate && { message, row, inputs, nearest }),
  });
  const repair = (): void =>
    openChat({
      text: t('repairPrompt', id ?? '', String(index)),
      selection: { text: shorten(facts, MAX_SELECTION_CHARS), url: '' },
    });
  return (
    <div class="failure">
      <p>
        <strong class="bad">{place}</strong> {step && <StepText step={step} />}
      </p>
      {row && <p>{t('failedInRow', stripInvisible(row))}</p>}
      <Detail
        summary={t(
          'failedBecause',
          needsSignIn
            ? t('siteWantsSignIn')
            : lookUp(`error_${errorCode}`) || t(`state_${kindOfCode(errorCode)}`),
        )}
        text={message}
      />
      <p class={effect === 'sent' ? 'warning' : 'quiet'}>{t(`effect_${effect}`)}</p>
      {errorCode === 'APPROVAL_UNAVAILABLE' && !needsSignIn && <p>{t('adviceUnapproved')}</p>}
      {needsSignIn && site && (
        <a
          href={recipe?.url?.includes('{{') ? site : (recipe?.url ?? site)}
          target="_blank"
          rel="noreferrer"
        >
          {t('openToSignIn')}
        </a>
      )}
      {id && !needsSignIn && !NO_FAULT.test(errorCode) && (
        <button onClick={repair}>
          <Wrench /> {t('askToFix')}
        </button>
      )}
    </div>
  );
}
