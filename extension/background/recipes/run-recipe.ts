// It runs here, and not in the plugin, so that what the person approved is known to be what runs.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import {
  addressesIn,
  digestOfInputs,
  hasStart,
  inputSpecsOf,
  withInputs,
} from '../../../bridge/protocol/recipes/inputs.ts';
import {
  allMoves,
  invalidRecipe,
  type Plan,
  planOf,
  stepsIn,
} from '../../../bridge/protocol/recipes/plan.ts';
import { hashOfRecipe, type Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { isSecret } from '../../../bridge/protocol/rows/keys.ts';
import { parseAddress } from '../../../bridge/protocol/sites.ts';
import {
  familyOf,
  type RecipeApproval,
  sitesOf,
  withoutVariables,
} from '../../messages/recipes.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import type { Call } from '../access/call.ts';
import type { RecipeScope } from '../sessions/call-state.ts';
import { closeUnasked } from '../tabs/tabs.ts';
import type { RunArgs, RunResult } from './outcome.ts';
import { RowMarks } from './row-marks.ts';
import { RecipeRun } from './run.ts';

/** An input must not make a command of an address that the person approved as a page. */
function keepsItsAddresses(recipe: Recipe, { inputs }: Plan): boolean {
  const neutral = new Map([...inputs.keys()].map((name) => [name, '0']));
  const consequenceWith = (values: Plan['inputs'], address: string): unknown =>
    gradeOfAddress(parseAddress(withInputs(address, values, 'url'))?.href ?? '');
  return addressesIn(recipe).every(
    (each) => consequenceWith(inputs, each) === consequenceWith(neutral, each),
  );
}

function scopeOf(args: RunArgs, call: Call, plan: Plan, active: RecipeApproval[]): RecipeScope {
  const { recipe, url, isRelaxed, isRehearsal } = args;
  const { caller, stores, session } = call;
  const isAsApproved = (url === undefined || url === recipe.url) && keepsItsAddresses(recipe, plan);
  const approval = caller.kind === 'relay' ? active.find(({ unattended }) => unattended) : caller;
  return {
    variables: inputSpecsOf(recipe).flatMap(({ name, secret }) =>
      secret ? [] : (plan.inputs.get(name) ?? []),
    ),
    isRelaxed: isRelaxed && stores.settings.launch !== undefined && !session.requestedMode,
    isRehearsal,
    unattended:
      isAsApproved && approval
        ? { sites: recipe.domains ?? [], changes: approval.changes }
        : undefined,
  };
}

function giveFiles({ moves }: Plan, files: RunArgs['files']): void {
  const ids = new Map(files);
  for (const step of stepsIn(moves)) {
    if (step.type !== 'upload') continue;
    step.files = step.files.map((name) => {
      const id = ids.get(name);
      if (id) return id;
      throw new BrowserError(
        'INVALID_ARGS',
        `The file ${JSON.stringify(name)} was not given. Nothing was done.`,
      );
    });
  }
}

/** In tabs of its own, which are closed afterwards: a page could still send what has been typed into it. */
async function rehearse(
  { recipe, tab }: RunArgs,
  call: Call,
  run: () => Promise<RunResult>,
): Promise<RunResult> {
  if (recipe.source) throw invalidRecipe('A userscript cannot be rehearsed. Test it instead');
  if (!hasStart(recipe) || tab) {
    throw invalidRecipe('A rehearsal opens a tab of its own, so the recipe needs a url');
  }
  const { session } = call;
  const [{ currentTab }, { tabs }] = [session.record, session];
  session.record.currentTab = undefined;
  try {
    return await run();
  } finally {
    const opened = session.tabs.filter((each) => !tabs.includes(each));
    await Promise.all(opened.map((each) => closeUnasked({ ...call, tab: each })));
    session.record.currentTab = currentTab;
  }
}

/** Only the approved content adds to what its family has done. A test of a fork must still not do that again. */
function withRowMarks(
  { activation, rowMarks }: RunArgs,
  call: Call,
  hash: string,
  run: (marks: RowMarks) => Promise<RunResult>,
): Promise<RunResult> {
  const { recipeApprovals } = call.stores;
  const active = recipeApprovals.active.find((entry) => entry.hash === hash);
  const original =
    active ??
    recipeApprovals.entries.find((entry) => entry.hash === hash && entry.family) ??
    recipeApprovals.approvedAs(activation?.replaces ?? activation?.id);
  const family = original ? [familyOf(original)] : [];
  // What the test of an approved content has done is under its hash.
  const approved = recipeApprovals.entries.flatMap((entry) =>
    entry.state !== 'tested' && familyOf(entry) === family[0] ? entry.hash : [],
  );
  const scopes = [...new Set([...(active ? [] : [hash]), ...family, ...approved])];
  return navigator.locks.request(
    `rows ${family[0] ?? hash}`,
    { ifAvailable: true },
    async (lock) => {
      if (lock) {
        const marks = await RowMarks.open(call, scopes, rowMarks);
        const result = await run(marks);
        // Nobody may get the outputs of a call that was cancelled.
        if (!call.signal.aborted) await marks.end();
        return result;
      }
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        'Another run of this recipe is under way. Nothing was done.',
        {
          hint: 'Wait for that to end.',
        },
      );
    },
  );
}

async function noteOutcome(
  args: RunArgs,
  call: Call,
  hash: string,
  { report }: RunResult,
): Promise<void> {
  const { recipe, inputs, form, activation, url = recipe.url, isRehearsal } = args;
  const { recipeApprovals, settings } = call.stores;
  if (activation) {
    const isPass = !report.failedStep && (!recipe.steps || report.validationStatus === 'passed');
    const isPrivate = settings.hasSensitive(sitesOf(recipe));
    const rehearsal =
      report.rehearsal && (isPrivate ? { step: report.rehearsal.step } : report.rehearsal);
    const pass = rehearsal ?? (isPass ? await digestOfInputs(recipe, inputs) : undefined);
    await recipeApprovals.noteTest(activation, { recipe, hash, form }, pass);
  }
  if (report.failedStep) return;
  const { recipeChanges, sentKinds } = call.session.changeLog;
  // A rehearsal shows the first change at most. The agent's own run of the job has shown the others.
  const drafted = report.rehearsal?.unsent && !activation?.replaces ? sentKinds : [];
  const examples = inputSpecsOf(recipe).map(({ example = '' }) => String(example));
  const own = drafted.filter(({ site }) => isRecipeSite(recipe.domains ?? [], site));
  const sent = [...recipeChanges, ...own.map((each) => withoutVariables(each, examples))];
  await recipeApprovals.noteChanges(hash, sent, {
    isTrial: isRehearsal === true || url !== recipe.url,
  });
}

export async function runRecipe(args: RunArgs, given: Call): Promise<RunResult> {
  const { recipe, inputs, url, activation, files = [], isRehearsal } = args;
  const { stores, session } = given;
  const plan = planOf(recipe, inputs, url);
  giveFiles(plan, files);
  const hash = await hashOfRecipe(recipe);
  const known = stores.recipeApprovals.entries.filter((entry) => entry.hash === hash);
  const active = known.filter(({ state }) => state === 'active');
  const call = { ...given, recipe: scopeOf(args, given, plan, active) };
  for (const { name } of inputSpecsOf(recipe).filter(isSecret)) {
    const value = plan.inputs.get(name);
    if (value) session.noteSecret(value);
  }
  stores.tasks.addStep(session, { deed: 'recipe', subject: known[0]?.name ?? activation?.name });

  const run = (marks?: RowMarks): Promise<RunResult> =>
    new RecipeRun(args, call, plan, marks).run();
  const hasMemory = allMoves(plan.moves).some(({ loop }) => loop?.onlyNew);
  try {
    const result = await (isRehearsal
      ? rehearse(args, call, run)
      : hasMemory
        ? withRowMarks(args, call, hash, run)
        : run());
    await noteOutcome(args, call, hash, result);
    return result;
  } finally {
    session.staged.drop(files.map(([, id]) => id));
  }
}
