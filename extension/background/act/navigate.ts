import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { PageResult } from '../../../bridge/protocol/results.ts';
import { emulationSchema } from '../../../bridge/protocol/scripts.ts';
import type { PageCall } from '../access/call.ts';
import { observe } from '../observe/observe.ts';
import { attachDebugger } from '../page/admission.ts';
import { goToEntry, goToUrl, historyEntry, revisit } from '../page/navigation.ts';

async function receipt(call: PageCall, settled: boolean): Promise<PageResult> {
  return { observation: await observe(call, { busy: !settled, acted: true }) };
}

export async function openUrl(
  args: OperationArgs<'tab.open'>,
  call: PageCall,
): Promise<PageResult> {
  const { record, debugger: driver } = call.tab;
  const emulation = emulationSchema.parse(args);
  if (Object.keys(emulation).length > 0) {
    await attachDebugger(call);
    const before = record.emulation;
    record.emulation = { ...before, ...emulation };
    await driver.emulate().catch((error: unknown) => {
      record.emulation = before;
      throw new BrowserError(
        'CAPABILITY_UNAVAILABLE',
        `Chrome refused to emulate that: ${BrowserError.from(error).message}`,
        {
          hint: 'Close the other tabs that emulate a locale or a time zone, and open it again.',
        },
      );
    });
  }
  return receipt(call, await goToUrl(call, args.url));
}

export async function reload(call: PageCall): Promise<PageResult> {
  return receipt(call, await revisit(call, () => call.tab.debugger.send('Page.reload')));
}

export async function traverse(call: PageCall, delta: number): Promise<PageResult> {
  const { id } = await historyEntry(call, delta);
  return receipt(call, await goToEntry(call, id));
}
