// Each tool drives a browser of its own, behind one interface:
// - A step is `{ type, role, name, value }`, with a `ref` unless it is to go by a locator.
// - `view`, `click` and `fill` each end with a view that shows the page's text.
// - `runStage` does one stage of a job, making each call through `ask`.
import { agentBrowser } from './agent-browser.ts';
import { devtoolsMcp } from './devtools.ts';
import { ours } from './ours.ts';
import { playwrightMcp } from './playwright.ts';

export const TOOLS = {
  ours,
  playwright: playwrightMcp,
  devtools: devtoolsMcp,
  'agent-browser': agentBrowser,
};
