import { BrowserError, cancelled } from '../../../bridge/protocol/errors.ts';
import type { Permit } from '../../../bridge/protocol/unattended-operations.ts';
import { configFault } from '../../config/config.ts';
import type { ActionContext } from './action.ts';

const QUESTIONS: Record<Permit, string> = {
  policy: 'Loosen the sign-in profiles or the pacing?',
  opencli: 'Run OpenCLI, which acts outside the site rules?',
  install: 'Download a browser?',
};

/** Asks the person before the plugin does something that no page's gate covers. */
export async function requirePermit(
  permit: Permit,
  details: string,
  { session, call, askHost }: Pick<ActionContext, 'session' | 'call' | 'askHost'>,
): Promise<void> {
  const { browser, automationMode, headless } = session.settings.config;
  const fault = configFault(session.settings);
  if (fault) throw fault;
  if (automationMode === 'read-only') {
    throw new BrowserError('POLICY_DENIED', 'The mode is read-only.');
  }
  if (automationMode === 'unrestricted') return;
  // A download of a browser cannot wait for one to ask in.
  const asksHost = browser === 'launched' || permit === 'install';
  const answer = asksHost ? await askHost?.(`${QUESTIONS[permit]} ${details}`) : undefined;
  if (answer === 'allowed-once') return;
  if (answer === 'cancelled') throw cancelled();
  if (answer === 'rejected') throw new BrowserError('USER_DENIED', 'The user did not allow it.');
  if (browser === 'launched' && (headless || permit === 'install')) {
    throw new BrowserError(
      'APPROVAL_UNAVAILABLE',
      `This needs the user's yes, and nobody could be asked: ${details}`,
    );
  }
  await call('session.permit', { permit, details });
}
