import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { decode, type MarkedSites } from '../../bridge/protocol/messages.ts';
import { siteMatches } from '../../bridge/protocol/sites.ts';
import { readStored, writeStored } from '../files/storage.ts';
import { ENTRY_FORMAT } from './archive.ts';
import { removeWrittenFacts } from './ledger.ts';
import { namesIn } from './session-folder.ts';

const marksSchema = z.object({
  format: z.literal(1),
  blocked: z.array(z.string()),
  sensitive: z.array(z.string()),
});

export const hashOf = (name: string): string =>
  createHash('sha256').update(name).digest('hex').slice(0, 32);

export function isFrom(sites: string[]): (source: { origins: string[] }) => boolean {
  return ({ origins }) =>
    origins.some(
      (origin) => URL.canParse(origin) && sites.some((site) => siteMatches(site, origin)),
    );
}

export async function purgeFolder(folder: string, sites: string[]): Promise<void> {
  for (const name of await namesIn(folder)) {
    const path = join(folder, `${name}.json`);
    // One that cannot be read goes when it expires.
    const entry = decode(ENTRY_FORMAT.schema, await readFile(path, 'utf8').catch(() => undefined));
    if (entry && isFrom(sites)(entry)) await rm(path, { force: true });
  }
  await removeWrittenFacts(folder, isFrom(sites));
}

/** Reading every file takes time, so `purge` gets only the sites that no process has purged yet. */
export async function withNewMarks(
  root: string,
  browserId: string,
  { blocked, sensitive }: MarkedSites,
  purge: (sites: MarkedSites) => Promise<void>,
): Promise<void> {
  const path = join(root, `marks-${hashOf(browserId)}.json`);
  const marks = { format: 1, blocked: blocked.map(hashOf), sensitive: sensitive.map(hashOf) };
  let done;
  try {
    // An upgrade deletes nothing, so a browser's first list of sensitive sites counts as purged.
    done = readStored(path, { schema: marksSchema }) ?? { blocked: [], sensitive: marks.sensitive };
  } catch {
    done = { blocked: [], sensitive: [] };
  }
  if (isDeepStrictEqual(done, marks)) return;
  const isNewTo =
    (hashes: string[]) =>
    (site: string): boolean =>
      !hashes.includes(hashOf(site));
  await purge({
    blocked: blocked.filter(isNewTo(done.blocked)),
    sensitive: sensitive.filter(isNewTo(done.sensitive)),
  });
  await writeStored(path, marks);
}
