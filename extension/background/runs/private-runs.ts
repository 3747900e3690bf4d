// A site that the person marks as sensitive may have had runs already.
import type { Stores } from '../stores/stores.ts';
import { readResult, writeResult } from './run-parts.ts';
import { StoredReport } from './stored-report.ts';

/** Stores those runs again, as a private one is stored. One that is under way is looked at when it has ended. */
export async function hideSensitiveRuns(
  stores: Stores,
  isBusy: (family: string) => boolean,
): Promise<void> {
  const { runs, schedules, database, settings } = stores;
  for (const { id, family, sites, isPrivate } of runs.all) {
    if (isPrivate || !settings.hasSensitive(sites) || isBusy(family)) continue;
    const own = schedules.all.filter((schedule) => schedule.family === family);
    for (const owner of [id, ...own.map((schedule) => schedule.id)]) {
      const result = await readResult(stores, owner);
      if (result) await writeResult(stores, owner, result, true);
    }
    const report = await StoredReport.open(database, { id, isPrivate: true });
    if (isBusy(family)) continue;
    await report.rewrite();
    await runs.update(id, { isPrivate: true });
  }
}
