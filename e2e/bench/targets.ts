// What the product aims for.
import { bestOfPeers, ourFigure, ratioToBest } from './figures.ts';
import { JOBS, LABELLED_ISSUE } from './jobs.ts';
import { SEARCHES, searchName, STEP } from './measures.ts';

const TIME_RATIOS = {
  [STEP.gitea]: 1,
  [STEP.click]: 1,
  [STEP.clickByLocator]: 1,
  [STEP.fill]: 1,
  [STEP.fillByLocator]: 1,
  [STEP.table]: 0.04,
  [STEP.docs]: 0.07,
  [STEP.unchanged]: 0.02,
};

const atMost = (name, value, limit) => ({
  name,
  value,
  goal: `at most ${limit.toLocaleString('en')}`,
  isMet: value <= limit,
});
const under = (name, value, limit) => ({
  name,
  value,
  goal: `under ${limit}`,
  isMet: value < limit,
});

/** A target whose measure did not run, or failed, has the value NaN. */
export function targetsOf(rows, residentTokens) {
  const row = (name) => rows.find(({ measure }) => measure === name);
  const time = (name) => ourFigure(row(name), 'time');
  const peersView = bestOfPeers(row(STEP.table), 'time');
  return [
    ...Object.entries(TIME_RATIOS).map(([name, limit]) =>
      atMost(`${name}: time ÷ best peer`, ratioToBest(row(name), 'time'), limit),
    ),
    atMost(`${STEP.huge}: time ÷ that on 20,000`, time(STEP.huge) / time(STEP.table), 2),
    ...SEARCHES.flatMap((search) => {
      const [large, huge] = [20_000, 200_000].map((elements) => searchName(search, elements));
      return [
        atMost(`${large}: time ÷ best peer's first view`, time(large) / peersView, 0.2),
        atMost(`${huge}: time ÷ that on 20,000`, time(huge) / time(large), 12),
      ];
    }),
    atMost(`${LABELLED_ISSUE}: tokens`, ourFigure(row(LABELLED_ISSUE), 'tokens'), 1800),
    ...Object.values(JOBS).flatMap(({ name }) => [
      atMost(`${name}: tokens ÷ best peer`, ratioToBest(row(name), 'tokens'), 0.25),
      under(`${name}: time ÷ best peer`, ratioToBest(row(name), 'time'), 1),
    ]),
    atMost('Resident tokens', residentTokens, 900),
  ];
}
