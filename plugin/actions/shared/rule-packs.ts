import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isInDomains } from '../../../bridge/protocol/hosts.ts';
import type { Step } from '../../../bridge/protocol/steps.ts';
import type { Config } from '../../config/config.ts';
import type { RulePack } from '../../config/policy-keys.ts';
import type { ActionContext } from './action.ts';

const OPTIONAL_WAIT_MS = 2000;

export function rulePackFor({ rulePacks }: Config, id: string, url: string): RulePack {
  const pack = Object.hasOwn(rulePacks, id) ? rulePacks[id] : undefined;
  if (!pack) {
    throw new BrowserError('NOT_FOUND', `There is no rule pack ${JSON.stringify(id)}.`, {
      hint: `The config has: ${Object.keys(rulePacks).join(', ') || 'none'}.`,
    });
  }
  if (isInDomains(pack.matches, url)) return pack;
  throw new BrowserError(
    'POLICY_DENIED',
    `The rule pack ${id} is not for ${URL.parse(url)?.host}.`,
  );
}

function stepsOf(rule: RulePack['steps'][number]): Step[] {
  if (rule.type === 'wait') return [{ type: 'wait', seconds: rule.waitMs / 1000 }];
  if (rule.type === 'scroll') {
    const { deltaY = 2000, repeat = 1, waitMs = 0 } = rule;
    return Array.from({ length: repeat }, (): Step[] => [
      { type: 'scroll', deltaY },
      { type: 'wait', seconds: waitMs / 1000 },
    ]).flat();
  }
  const {
    type,
    selector: css,
    optional,
    timeoutMs = optional ? OPTIONAL_WAIT_MS : undefined,
  } = rule;
  return [
    {
      type: type === 'click' ? type : 'wait',
      locator: { css, index: 0, indexReason: 'a rule pack takes the first match' },
      timeoutMs,
      optional,
    },
  ];
}

/** On the current tab, through the gate like any other steps. */
export async function applyRulePack(
  { steps }: RulePack,
  call: ActionContext['call'],
): Promise<void> {
  if (steps.length > 0) await call('page.act', { steps: steps.flatMap(stepsOf) });
}
