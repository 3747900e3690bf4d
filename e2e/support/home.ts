import { newPairing, writePairing } from '../../bridge/pairing.ts';
import { stageExtension } from '../../bridge/staging.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { createServer } from 'node:net';
import { randomInt } from 'node:crypto';
import { tempFolder } from './scope.ts';

/** From below the range that the system hands out, so nobody is given it while it lies free. */
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    const server = createServer();
    const isFree = await new Promise((resolve) => {
      server.once('error', () => resolve(false));
      server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
    });
    if (isFree) return port;
  }
}

/** A DSH home with the extension staged, and paired on a port of its own. */
export async function pairedHome(scope) {
  const path = await tempFolder(scope);
  const extension = await stageExtension(stateDirectory(path), 'always');
  const pairing = newPairing(await freePort());
  await writePairing(extension, pairing);
  return { path, extension, pairing, env: { DSH_HOME: path, DSH_TELEMETRY_DISABLED: '1' } };
}
