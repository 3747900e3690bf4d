import { toolsFor } from '../../dist/plugin/tools/tools.js';
import { guidanceFor } from '../../plugin/tools/guidance.ts';
import { tokensIn } from './figures.ts';

/** What the tools and the prompt section add to every request. */
export function residentTokens(toolSurface) {
  const surface = { toolSurface, toolPrefix: 'browser' };
  const tools = toolsFor(surface).map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return tokensIn(JSON.stringify(tools) + guidanceFor(surface));
}
