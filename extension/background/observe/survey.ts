import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { Survey } from '../../../bridge/protocol/unattended-operations.ts';
import { mayAct } from '../../risk/controls.ts';
import type { ReadablePage } from '../page/page.ts';
import { insideOf } from '../page/targets.ts';

export async function survey(
  args: OperationArgs<'page.survey'>,
  page: ReadablePage,
): Promise<Survey> {
  const found = await (await insideOf(page, {})).frame.ask('survey', args);
  for (const link of found.links ?? []) {
    link.isConsequential ||= mayAct(link.url, link.label);
  }
  return found;
}
