import { z } from 'zod';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { profileIdSchema } from '../../config/policy-keys.ts';
import { LaunchedSource } from '../../engine/launched-browsers.ts';
import { profileOf } from '../../policy/overrides.ts';
import type { ActionContext } from './action.ts';

export const launchedShape = {
  authProfile: profileIdSchema.optional(),
  rulePack: z.string().min(1).max(80).optional(),
};

/** A browser has one profile for its life, so a change of profile starts a new one. */
export async function enterProfile(
  { authProfile, rulePack }: { authProfile?: string; rulePack?: string },
  { session: { source, settings } }: ActionContext,
): Promise<void> {
  if (authProfile === undefined && rulePack === undefined) return;
  if (!(source instanceof LaunchedSource)) {
    throw new BrowserError(
      'POLICY_DENIED',
      "authProfile and rulePack are for a launched browser, and this is the user's own Chrome.",
      {
        hint: 'Leave them out: the user is signed in here already.',
      },
    );
  }
  if (authProfile === undefined || authProfile === source.authProfile) return;
  profileOf(settings.config, authProfile);
  await source.close();
  source.authProfile = authProfile;
}
