// A DSH plugin for the demo alone. Headless DSH prints only the last answer.
import { type HostContext, watchToolCalls } from '../../dsh/host/core.ts';

export const name = 'chrome-agent-transcript';

export function apply(ctx: HostContext): void {
  watchToolCalls(ctx, {
    onCall: (tool, args) => console.log(`\n> ${tool} ${args}`),
    onResult: (text) => console.log(`${text.replace(/^/gm, '  ')}\n`),
  });
}
