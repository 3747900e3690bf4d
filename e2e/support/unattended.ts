import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launchAgent } from './agent.ts';
import { tempFolder } from './scope.ts';
import { serveSite } from './site.ts';

/** A launched agent with its own DSH home, and with config keys that have no flag. */
export async function configuredAgent(scope, sites, config, { env = {}, flags = [] } = {}) {
  const home = await tempFolder(scope);
  await writeFile(join(home, 'config.json'), JSON.stringify(config));
  const agent = await launchAgent(scope, sites, ['--config', join(home, 'config.json'), ...flags], {
    env: { DSH_HOME: home, ...env },
  });
  return { ...agent, home };
}

/** A tree of pages, of which every `busyEvery`th answers 429 the first time. `log` has each request's times. */
export async function serveTree(scope, busyEvery = Infinity) {
  const [log, refused] = [[], new Set()];
  const site = await serveSite(
    scope,
    'tree.test',
    { '/robots.txt': (_request, response) => response.writeHead(404).end() },
    (request, response) => {
      const page = Number(request.url.slice(1));
      const isBusy = page > 0 && page % busyEvery === 0 && !refused.has(page);
      log.push({ page, at: Date.now(), isBusy });
      refused.add(page);
      if (isBusy) {
        // A busy server is slow to finish, and its headers count from when they come.
        response.writeHead(429, { 'retry-after': '1', 'content-type': 'text/html' }).write('Later');
        return setTimeout(() => response.end(), 900);
      }
      const links = Array.from(
        { length: 8 },
        (_, child) => `<a href="/${page * 8 + child + 1}#top">Child</a>`,
      );
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<title>Page ${page}</title><p>Text of ${page}</p>${links.join(' ')}`);
    },
  );
  return { ...site, log };
}

/** Requests that were begun while the site had asked for quiet, beyond one already under way. */
export function rudeRequests(log) {
  return log
    .filter(({ isBusy }) => isBusy)
    .flatMap((busy) => log.filter(({ at }) => at > busy.at && at < busy.at + 1000).slice(1));
}
