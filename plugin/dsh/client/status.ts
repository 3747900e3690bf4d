import { STATUS_PATH, type WebStatus } from '../web-contract.ts';

export async function fetchStatus(): Promise<WebStatus | undefined> {
  try {
    return (await (await fetch(STATUS_PATH)).json()) as WebStatus;
  } catch {
    return undefined;
  }
}
