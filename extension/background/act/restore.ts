import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { Restoration } from '../../../bridge/protocol/results.ts';
import { escapeText } from '../../../bridge/protocol/text.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { Difference, FieldSnapshot, PageState } from '../../messages/page-state.ts';
import { riskIn } from '../../risk/words.ts';
import { requireSite } from '../access/grants.ts';
import { dialogIsOpen } from '../debugger/page-activity.ts';
import type { Input } from '../input/input.ts';
import { requestInput } from '../input/request.ts';
import { MAX_CHECKPOINTS } from '../observe/checkpoints.ts';
import { observe } from '../observe/observe.ts';
import { currentUrl } from '../page/admission.ts';
import type { Frame } from '../page/frame.ts';
import { ignoreStale, readableFrames } from '../page/frames.ts';
import { navigate } from '../page/navigation.ts';
import { REVERT_WINDOW_MS } from '../page/kept-values.ts';
import type { ReadablePage } from '../page/page.ts';
import { settle } from '../page/settle.ts';
import type { Checkpoint, FrameState } from '../sessions/checkpoint.ts';

const MAX_NAMED = 10;
/** One value can bring another field onto the page, or reset one. */
const ROUNDS = 2;

interface Outcome {
  restored: number;
  unrestored: Difference[];
}

function checkpointOf({ session, tab }: ReadablePage, stateId: string): Checkpoint {
  const checkpoint = tab.checkpoints.get(stateId.trim());
  if (checkpoint) return checkpoint;
  const other = session.tabs.find(({ checkpoints }) => checkpoints.has(stateId.trim()));
  throw new BrowserError(
    'NOT_FOUND',
    `${tab.name} has no state ${JSON.stringify(stateId)}. Nothing was done.`,
    {
      hint: other
        ? `Pass tab: "${other.name}".`
        : `Give a whole stateId from this tab's last ${MAX_CHECKPOINTS}, or open the page by its URL.`,
    },
  );
}

/** Choosing it could act at once, and a restore shows no cards for that. */
const isCommand = ({ kind, value }: FieldSnapshot): boolean =>
  kind === 'options' && riskIn(value, 'commands') !== undefined;

async function putBack(
  page: ReadablePage,
  input: Input,
  frame: Frame,
  state: PageState,
): Promise<Difference[] | undefined> {
  await requireSite(page, frame.origin ?? frame.url, 'act', page.tab.name);
  const safe = { ...state, settings: state.settings.filter((setting) => !isCommand(setting)) };
  for (let round = 0; round < ROUNDS; round += 1) {
    const since = Date.now();
    if (!(await input.change(frame, 'applyState', { state: safe }, true))) break;
    page.tab.record.hasInput = true;
    await Promise.all([settle(page, since, frame.frameId), sleep(REVERT_WINDOW_MS, page.signal)]);
  }
  return ignoreStale(frame.ask('compareState', { state }));
}

async function restoreFrame(
  page: ReadablePage,
  input: Input,
  { url, isMain, state: noted }: FrameState,
): Promise<Outcome> {
  const state = await noted;
  const lost = (why: string): Outcome => ({
    restored: 0,
    unrestored: [{ what: isMain ? 'the page' : 'a frame', why }],
  });
  if (!state) return lost('it changed before its state was noted');
  const frames = await readableFrames(page);
  const [frame, ...alike] = isMain
    ? frames.slice(0, 1)
    : frames.filter((each) => each.parent && each.url === url);
  const isUntouched = state.settings.every(
    ({ kind, value }) => kind === 'scroll' && value.every((offset) => offset === '0'),
  );
  if (!isMain && isUntouched) return { restored: 0, unrestored: state.omitted };
  if (!frame || alike.length > 0) return lost(frame ? 'several are alike' : 'it is gone');
  const differences = await putBack(page, input, frame, state);
  if (!differences) return lost('it loaded again when its values were set');
  return {
    restored: state.settings.length - differences.length,
    unrestored: [...differences, ...state.omitted],
  };
}

export async function restore(page: ReadablePage, stateId: string): Promise<Restoration> {
  const { url, frames } = checkpointOf(page, stateId);
  const input = await requestInput(page, { kind: 'restore', url, stateId });
  if (page.tab.activity.dialog) throw dialogIsOpen();
  if ((await currentUrl(page)) !== url) {
    await navigate(
      page,
      { kind: 'earlier', url },
      { tab: page.tab.name, timeoutMs: page.timeoutMs },
    );
    await input.resume();
  }
  const outcomes: Outcome[] = [];
  for (const frame of frames) {
    if (page.tab.activity.dialog || (await currentUrl(page)) !== url) {
      outcomes.push({
        restored: 0,
        unrestored: [
          { what: 'the page', why: 'the tab is not at its address, so nothing was filled in' },
        ],
      });
      break;
    }
    outcomes.push(await restoreFrame(page, input, frame));
  }
  const unrestored = outcomes.flatMap((outcome) => outcome.unrestored);
  const named = unrestored
    .slice(0, MAX_NAMED)
    .map(({ what, why }) => ({ what: escapeText(what), why }));
  return {
    status: unrestored.length === 0 ? 'complete' : 'partial',
    restored: outcomes.reduce((sum, { restored }) => sum + restored, 0),
    unrestored: named,
    unrestoredCount: unrestored.length,
    observation: await observe(page, { acted: true, reserved: JSON.stringify(named).length }),
  };
}
