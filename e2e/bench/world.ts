// The sites that the measures use.
import { servePythonDocs, startDjango, startGitea, startMediaWiki } from '../support/apps.ts';
import { serveSite } from '../support/site.ts';
import { CLOCK_PAGE, FETCH_PAGE, FORM_PAGE, SLOW_ANSWER, tablePage } from './pages.ts';

const APPLICATIONS = {
  gitea: startGitea,
  django: startDjango,
  wiki: (scope) => startMediaWiki(scope, undefined, 'en'),
};

/** Of the applications, it starts only those that are named. */
export async function startWorld(scope, names) {
  const slow = { answeredAt: 0 };
  const site = await serveSite(scope, 'bench.test', {
    '/table': tablePage(20_000),
    '/huge': tablePage(200_000),
    '/form': FORM_PAGE,
    '/fetch': FETCH_PAGE,
    '/clock': CLOCK_PAGE,
    '/slow': (_request, response) =>
      setTimeout(() => response.end(SLOW_ANSWER, () => (slow.answeredAt = performance.now())), 300),
  });
  const docs = await servePythonDocs(scope);
  const apps = {};
  for (const name of new Set(names)) apps[name] = await APPLICATIONS[name](scope);
  return { scope, site, slow, docs, apps, sites: [site, docs, ...Object.values(apps)] };
}
