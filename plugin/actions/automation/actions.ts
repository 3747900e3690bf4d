import { z } from 'zod';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { pageShape } from '../../../bridge/protocol/operations.ts';
import { hostOf, recipeFrom } from '../../../bridge/protocol/recipes/conversion.ts';
import { withOurNames } from '../../../bridge/protocol/recipes/other-names.ts';
import { inputsSchema, recipeSchema } from '../../../bridge/protocol/recipes/schema.ts';
import { ranked } from '../../evidence/search.ts';
import { idSchema } from '../../recipes/assets.ts';
import { Library } from '../../recipes/library.ts';
import { defineAction } from '../shared/action.ts';
import { address } from '../shared/address.ts';
import { enterProfile, launchedShape } from '../shared/auth-profile.ts';
import { untrustedText } from '../shared/observation-text.ts';
import { develop, developArgs, developmentSchema } from './develop.ts';
import { runRecipe, runSchema } from './running.ts';
import { allStatuses, assetInChrome, type Status, statusOf } from './status.ts';
import { wordDevelopment, wordRun } from './text.ts';

const CHARS_PER_TOKEN = 3;

const itemSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  kind: z.string(),
  status: z.string(),
  unattended: z.boolean(),
  domains: recipeSchema.shape.domains,
  inputs: z.array(z.string()),
});

const runShape = {
  inputs: inputsSchema.optional(),

  tab: pageShape.tab,
  authProfile: launchedShape.authProfile,
};

/** A search that names no port finds the recipes for any. */
function runsOn({ domains }: Status, host: string): boolean {
  const wanted = /:\d+$/.test(host)
    ? domains
    : domains.map((each) => each.replace(/:(\d+|\*)$/, ''));
  return isRecipeSite(wanted, `https://${host}`);
}

export const AUTOMATION_ACTIONS = [
  defineAction({
    name: 'automation.run_recipe',
    label: { en: 'Run a recipe', zh: '运行配方' },
    summary: 'Run up to 200 steps with inputs, loops, outputs and checks, and get a report.',
    notes:
      'Steps are those of act.batch by locator, and goto {url}, extract {locator?, mode: text|html|links|attribute, as?}, assert {locator | text | url}, screenshot, reload, back, tab {to: new|opener}, download (waits for the one that the step before starts) and each. each {locator, key?: {css}, next?: locator, max?, maxPages?, onlyNew?, as?, steps?} goes through the rows that locator matches, clicking next for further pages. With no steps it collects their cells. A step with inRow: true looks inside the row, and one that acts needs key, the part that tells rows apart. onlyNew skips rows that an earlier run did. Any step can be optional: true. {{name}} is an input. A selector must match once; with schemaVersion 1 it takes the first match. A step whose optional input is missing is skipped.',
    effect: 'input',
    args: z.strictObject({ ...recipeSchema.shape, ...runShape }).omit({ source: true }),
    translate: withOurNames,
    result: runSchema,
    async run(args, context) {
      await enterProfile(args, context);
      return runRecipe(
        { recipe: recipeFrom(args), inputs: args.inputs ?? {}, tab: args.tab },
        context,
      );
    },
    render: wordRun,
  }),
  defineAction({
    name: 'automation.develop',
    label: { en: 'Work on a recipe', zh: '编辑配方' },
    summary:
      'Turn what you have done into a recipe that runs again with no model, and rehearse it.',
    notes:
      'journal lists your steps with their seq. draft_from_journal {name, fromSeq?, postconditions} drafts them: typed values become inputs, or only those that parameters names. save {id?, name, url, steps or source, postconditions?} writes a whole draft. It needs an assert or a postcondition, unless it only collects rows or downloads. rehearse {id, inputs} runs it up to its first change and sends nothing, which is enough for the user to activate it. test {id, inputSets} really runs it. To mend an active one, fork {id, steps?} and rehearse the fork. get, validate and delete take id. Only the user activates.',
    effect: 'input',
    args: developArgs,
    translate: withOurNames,
    result: developmentSchema,
    run: develop,
    render: wordDevelopment,
  }),
  defineAction({
    name: 'automation.search',
    label: { en: 'Find recipes', zh: '查找配方' },
    summary: 'Find saved recipes and userscripts.',
    notes: 'By default it lists the active ones.',
    effect: 'read',
    args: z.strictObject({
      query: z.string().trim().max(500).optional(),
      domain: z.string().min(1).max(2000).optional(),
      status: z.enum(['active', 'draft', 'archived', 'all']).optional(),
      kind: z.enum(['recipe', 'userscript']).optional(),
    }),
    result: z.object({
      items: z.array(itemSchema),
      total: z.number(),
      problems: z.array(z.string()),
    }),
    async run({ query, domain, status: wanted = 'active', kind }, context) {
      const { config } = context.session.settings;
      const { statuses, problems } = await allStatuses(context);
      const fitting = statuses.filter(
        (each) => (!kind || each.kind === kind) && (!domain || runsOn(each, hostOf(domain))),
      );
      const found = query
        ? ranked(fitting, query, ({ id, name, description, tags, domains }) =>
            [id, name, description, tags, domains].join(' '),
          )
        : fitting;
      const all = found
        .filter(({ status }) => wanted === 'all' || status === wanted)
        .map((each) => itemSchema.parse(each));
      const { retrievalTopK, catalogTokenBudget } = config.automationAssets;
      const items = all.slice(0, retrievalTopK);
      while (
        items.length > 1 &&
        JSON.stringify(items).length > catalogTokenBudget * CHARS_PER_TOKEN
      ) {
        items.pop();
      }
      return { items, total: all.length, problems };
    },
    render({ items, total, problems }) {
      const lines = items.map(
        ({ id, inputs, status, name, description, domains }) =>
          `${id} {${inputs.join(', ')}} · ${[status, name, description, domains?.join(' ')].filter(Boolean).join(' · ')}`,
      );
      return [`${items.length} of ${total} found.`, ...untrustedText(...lines), ...problems].join(
        '\n',
      );
    },
  }),
  defineAction({
    name: 'automation.run',
    label: { en: 'Run the recipe', zh: '运行配方' },
    summary: 'Run an active recipe or userscript by its id.',
    notes: 'url replaces its own start, and then each change asks again.',
    effect: 'input',
    args: z.strictObject({ id: idSchema, url: address.optional(), ...runShape }),
    translate: withOurNames,
    result: runSchema,
    async run({ id, url, inputs = {}, tab, authProfile }, context) {
      await enterProfile({ authProfile }, context);
      const { config } = context.session.settings;
      const library = new Library(config);
      const asset = (await assetInChrome(id, library, context)) ?? (await library.get(id));
      const { status, recipe } = await statusOf(asset, context);
      if (status === 'active' && recipe) return runRecipe({ recipe, inputs, url, tab }, context);
      throw new BrowserError(
        'POLICY_DENIED',
        `${id} is ${status === 'draft' ? 'a draft, or has been edited since it was activated' : status}.`,
        {
          hint: `Rehearse it with automation.develop.${config.browser === 'own' ? " Then the user activates it in Chrome's side panel." : ''}`,
        },
      );
    },
    render: wordRun,
  }),
];
