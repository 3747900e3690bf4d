import { readSettings, type Settings } from '../config/config.ts';
import { CARD_KEYS } from './web-contract.ts';

/** Lays what the person sets on the card over the config. A mistake there fails as one in the config does. */
export function cardFollower(settings: Settings): (values: Record<string, unknown>) => void {
  const configured = { ...settings.config };
  let earlier: string[] = [];
  return (values) => {
    const chosen = Object.fromEntries(
      CARD_KEYS.map((key) => [key, values[key] ?? configured[key]]),
    );
    const { config, faults, warnings } = readSettings({ browser: configured.browser, ...chosen });
    for (const key of CARD_KEYS) Object.assign(settings.config, { [key]: config[key] });
    for (const [list, found] of [
      [settings.faults, faults],
      [settings.warnings, warnings],
    ] as const) {
      const rest = list.filter((each) => !earlier.includes(each));
      list.splice(0, list.length, ...rest, ...found.map(inSettings));
    }
    earlier = [...faults, ...warnings].map(inSettings);
  };
}

const inSettings = (problem: string): string => `In DSH's settings, ${problem}`;
