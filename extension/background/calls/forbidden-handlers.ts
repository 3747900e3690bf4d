// Handlers that try to get round the gate. Nothing runs them: `tsc` fails if one of them ever compiles.
import { clickOn } from '../act/click.ts';
import type { StepHandler } from '../act/run-step.ts';
import { requestInput } from '../input/request.ts';
import { runScript } from '../input/run-script.ts';
import type { ResolvedTarget } from '../input/target.ts';
import { observe } from '../observe/observe.ts';
import { framesOf } from '../page/frames.ts';
import type { Handler } from './handlers.ts';

export const clickWhileReading: Handler<'page.read'> = async (_args, page) => {
  const target = {} as ResolvedTarget;
  // @ts-expect-error A page that may only be read takes no input.
  await requestInput(page, {
    kind: 'click',
    target,
    click: { button: 'left', count: 1, held: [] },
  });
  // @ts-expect-error A frame takes only the content script's reading methods.
  await target.frame.ask('imitate', { handle: target.handle });
  // @ts-expect-error A tab does not show its debugger.
  void page.tab.debugger;
  return { observation: await observe(page) };
};

export const clickInAReadingStep: StepHandler<'scroll'> = async (page) => {
  // @ts-expect-error A step that is declared as reading is given such a page too.
  await clickOn(page, {} as ResolvedTarget);
  return { report: {} };
};

export const scriptInAnActingStep: StepHandler<'click'> = async (page) => {
  const [main] = await framesOf(page);
  // @ts-expect-error A script needs more than `act`.
  await runScript(page, main, { source: '1', form: 'expression' });
  return { report: {} };
};

export const pageWithoutTheGate: Handler<'tab.list'> = async (_args, call) => {
  const tab = call.session.tab(undefined);
  // @ts-expect-error A page cannot be put together from its parts.
  await observe({ ...call, tab, use: { call, evictions: 0 } });
  return { tabs: [] };
};
