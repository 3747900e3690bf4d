import type { Searches } from '../../messages/content-methods.ts';
import type { Frame } from './frame.ts';

/** Asks again until it is done. So it stops when the call ends, or when the site's grant does. */
export async function search<Name extends keyof Searches>(
  frame: Frame,
  name: Name,
  args: Parameters<Searches[Name]>[0],
): Promise<ReturnType<Searches[Name]>> {
  let progress = await frame.ask('startSearch', { name, args });
  while ('id' in progress) progress = await frame.ask('continueSearch', progress);
  return progress.result as ReturnType<Searches[Name]>;
}
