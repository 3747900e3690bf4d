import { startAgent } from './agent.ts';
import { addRule, OwnChrome, relax } from './chrome.ts';
import { pairedHome } from './home.ts';

/** The person's Chrome with its panel open and `sites` granted, and an agent connected to it. */
export async function chromeWithAgent(
  scope,
  sites = [],
  flags = [],
  { cwd = undefined, display = undefined, args = [], isRelaxed = false } = {},
) {
  const home = await pairedHome(scope);
  const agent = await startAgent(scope, { env: home.env, flags, cwd });
  const chrome = await OwnChrome.start(scope, home, { display, args });
  const panel = await chrome.panel();
  for (const site of sites) await addRule(panel, site.origin, 'act');
  if (isRelaxed) await relax(panel);
  return { home, agent, chrome, panel };
}
