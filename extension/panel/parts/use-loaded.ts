import { useEffect, useState } from 'preact/hooks';

/** What `load` has given for the latest `inputs`. With `keepsLast`, an earlier value shows until then. */
export function useLoaded<T>(
  load: () => Promise<T> | undefined,
  inputs: unknown[],
  { keepsLast = false } = {},
): T | undefined {
  const [loaded, setLoaded] = useState<{ value: T; inputs: unknown[] }>();
  useEffect(() => {
    let isWanted = true;
    // A worker that has stopped changes what is shown, and so brings another try.
    load()?.then(
      (value) => isWanted && setLoaded({ value, inputs }),
      () => undefined,
    );
    return () => void (isWanted = false);
  }, inputs);
  return keepsLast || loaded?.inputs.every((each, at) => each === inputs[at])
    ? loaded?.value
    : undefined;
}
