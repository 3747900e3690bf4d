// The worker's stores with no browser under them, for unit tests.
import { createStores, loadStores } from '../../extension/background/stores/stores.ts';

function memoryArea() {
  const items = new Map();
  return {
    get: async (key) =>
      structuredClone(
        Object.fromEntries([...items].filter(([name]) => key === null || name === key)),
      ),
    set: async (given) =>
      Object.entries(structuredClone(given)).forEach(([key, value]) => items.set(key, value)),
    remove: async (key) => void items.delete(key),
  };
}

function memoryTable() {
  const items = new Map();
  const keysFrom = (prefix) => [...items.keys()].filter((key) => key.startsWith(prefix)).sort();
  return {
    get: async (key) => structuredClone(items.get(key)),
    list: async (prefix) => keysFrom(prefix).map((key) => [key, structuredClone(items.get(key))]),
    put: async (entries) => structuredClone(entries).forEach((entry) => items.set(...entry)),
    remove: async (key) => void items.delete(key),
    removeAll: async (prefix) => keysFrom(prefix).forEach((key) => items.delete(key)),
  };
}

export const newStorage = () => ({
  localArea: memoryArea(),
  sessionArea: memoryArea(),
  table: memoryTable(),
});

/** Give an earlier worker's `storage` to stand for a restart. */
export async function startStores({
  rules = [],
  mode = undefined,
  launch = undefined,
  storage = newStorage(),
} = {}) {
  const stores = createStores(storage);
  await loadStores(stores, launch);
  await stores.settings.setRules(rules);
  if (mode) await stores.settings.setMode(mode);
  return stores;
}

export const RELAY_CALLER = { kind: 'relay', tellWait() {}, token: 'token' };

export const sessionInfo = (more = {}) => ({
  name: 'agent',
  label: 'Agent',
  heldStates: [],
  highestRef: 0,
  maxContextDeltas: 8,
  ...more,
});

/** As much of a call as the gate's decisions need. */
export function newCall(
  stores,
  { caller = RELAY_CALLER, signal = new AbortController().signal, ...info } = {},
) {
  return {
    stores,
    caller,
    signal,
    session: stores.sessions.lease(sessionInfo(info), caller),
    receivedAt: Date.now(),
  };
}
