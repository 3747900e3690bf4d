import { z } from 'zod';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { downloadSchema } from '../../../bridge/protocol/files.ts';
import { type OperationArgs, OPERATIONS, pageShape } from '../../../bridge/protocol/operations.ts';
import {
  type PageResult,
  pageResultSchema,
  restorationSchema,
  tabListSchema,
} from '../../../bridge/protocol/results.ts';
import type { RulePack } from '../../config/policy-keys.ts';
import { fileNameSchema } from '../../files/file-names.ts';
import { recipesToMention } from '../automation/status.ts';
import { type Action, type ActionContext, defineAction } from '../shared/action.ts';
import { address } from '../shared/address.ts';
import { enterProfile, launchedShape } from '../shared/auth-profile.ts';
import { awaitCoolSite } from '../shared/cooling.ts';
import { wordDownload } from '../shared/download-text.ts';
import { wordPage } from '../shared/observation-text.ts';
import { applyRulePack, rulePackFor } from '../shared/rule-packs.ts';
import { wordTabs } from '../shared/tab-text.ts';
import { wordRestoration } from './restoration-text.ts';

const openArgs = OPERATIONS['tab.open'].args;

const page = { result: pageResultSchema, render: wordPage };

async function openPage(
  args: OperationArgs<'tab.open'>,
  context: ActionContext,
  rulePack?: string,
): Promise<PageResult> {
  const { call, session } = context;
  const packAt = (url: string): RulePack | undefined =>
    rulePack === undefined ? undefined : rulePackFor(session.settings.config, rulePack, url);
  // A pack that does not fit is refused before anything loads.
  packAt(args.url);
  await awaitCoolSite(args.url, context);
  let { observation } = await call('tab.open', args);
  const pack = packAt(observation.url);
  if (pack) {
    await applyRulePack(pack, call);
    ({ observation } = await call('page.read', { find: args.find }));
  }
  return {
    observation: { ...observation, recipes: await recipesToMention(observation.url, context) },
  };
}

function historyAction(direction: 'back' | 'forward'): Action {
  return defineAction({
    name: `target.${direction}`,
    label: { en: `Go ${direction}`, zh: direction === 'back' ? '后退' : '前进' },
    summary: `Go ${direction} in the tab's history.`,
    effect: 'navigate',
    args: z.strictObject(pageShape),
    run: (args, { call }) => call('tab.history', { ...args, delta: direction === 'back' ? -1 : 1 }),
    ...page,
  });
}

export const TARGET_ACTIONS = [
  defineAction({
    name: 'target.open',
    label: { en: 'Open', zh: '打开' },
    summary: 'Open a URL in a background tab, and see the page.',
    notes:
      'With no scheme the URL is https, except on loopback. A new site asks the user first. find gives the lines with that text instead of the screen, if there are any. viewport, locale, timezoneId and userAgent last while the agent has the tab. authProfile and rulePack are for a launched browser; a change of profile closes its tabs.',
    effect: 'navigate',
    args: openArgs.extend({ url: address, ...launchedShape }),
    async run({ authProfile, rulePack, ...args }, context) {
      await enterProfile({ authProfile, rulePack }, context);
      return openPage(args, context, rulePack);
    },
    ...page,
  }),
  defineAction({
    name: 'target.list',
    label: { en: 'List the tabs', zh: '列出标签页' },
    summary: "List this session's tabs.",
    effect: 'read',
    args: OPERATIONS['tab.list'].args,
    result: tabListSchema,
    run: (args, { call }) => call('tab.list', args),
    render: wordTabs,
  }),
  defineAction({
    name: 'target.select',
    label: { en: 'Switch to', zh: '切换到' },
    summary: 'Make a tab the current one, and see it.',
    effect: 'read',
    args: OPERATIONS['tab.select'].args,
    run: (args, { call }) => call('tab.select', args),
    ...page,
  }),
  defineAction({
    name: 'target.close',
    label: { en: 'Close tabs', zh: '关闭标签页' },
    summary: 'Close tabs, by default the current one.',
    effect: 'navigate',
    args: OPERATIONS['tab.close'].args
      .extend({ tab: pageShape.tab })
      .refine(({ tab, tabs }) => !tab || !tabs, 'give tab or tabs, not both'),
    result: OPERATIONS['tab.close'].result,
    run: ({ tab, tabs }, { call }) => call('tab.close', { tabs: tab ? [tab] : tabs }),
    render: ({ closed, ...list }) => `Closed ${closed.join(', ')}.\n${wordTabs(list)}`,
  }),
  historyAction('back'),
  historyAction('forward'),
  defineAction({
    name: 'target.reload',
    label: { en: 'Reload', zh: '重新加载' },
    summary: 'Load the page again. A form is never sent a second time.',
    effect: 'navigate',
    args: OPERATIONS['tab.reload'].args,
    async run(args, context) {
      const { call, session } = context;
      const isAnyCooling = Object.keys(session.rateLimiter.cooling).length > 0;
      const { tabs = [] } = isAnyCooling ? await call('tab.list', {}) : {};
      const url = tabs.find(({ id, active }) => (args.tab ? id === args.tab : active))?.url;
      if (url) await awaitCoolSite(url, context);
      return call('tab.reload', args);
    },
    ...page,
  }),
  defineAction({
    name: 'target.restore',
    label: { en: 'Restore the page', zh: '恢复页面' },
    summary: "Bring back an earlier state's URL, form values, open details and scroll positions.",
    notes: 'It undoes nothing on the server. Secrets, files and rich editors are not kept.',
    effect: 'input',
    args: OPERATIONS['tab.restore'].args,
    result: restorationSchema,
    run: (args, { call }) => call('tab.restore', args),
    render: wordRestoration,
  }),
  defineAction({
    name: 'target.download',
    label: { en: 'Download', zh: '下载' },
    summary: "Save a URL as a file, with the user's sign-in. The current tab stays as it is.",
    notes:
      'A click that starts a download saves it too. With pdf and no url, it saves the page in a tab as a PDF, or the PDF that the tab shows.',
    effect: 'input',
    args: OPERATIONS['file.pdf'].args
      .extend({
        url: address.optional(),
        pdf: z.boolean().optional(),
        filename: fileNameSchema.optional(),
      })
      .refine(({ url, pdf = false }) => pdf === (url === undefined), 'give url or pdf: true')
      .refine(({ url, tab }) => !url || !tab, 'tab goes with pdf, and not with url'),
    result: downloadSchema,
    async run({ url, tab, timeoutMs, filename }, context) {
      const { call, session } = context;
      const saved = await (url === undefined
        ? call('file.pdf', { tab, timeoutMs })
        : session.rateLimiter.paced(url, context, () => call('file.download', { url, timeoutMs })));
      const download = await session.downloads.collect(saved, filename);
      if (download.state === 'failed') {
        throw new BrowserError('ACTION_FAILED', wordDownload(download));
      }
      return download;
    },
    render: wordDownload,
  }),
  defineAction({
    name: 'target.request_tab',
    label: { en: 'Ask for a tab of yours', zh: '请求共享标签页' },
    summary: 'Ask the user to share a tab of their own, such as the page they are on, and see it.',
    notes: 'A tab that they have just shared is taken at once. target.close hands it back.',
    effect: 'read',
    changesRecords: true,
    args: OPERATIONS['tab.request'].args,
    run: (args, { call }) => call('tab.request', args),
    ...page,
  }),
  defineAction({
    name: 'target.handover',
    label: { en: 'Hand over to you', zh: '交给你操作' },
    summary:
      'Have the user do a sign-in, a CAPTCHA or a one-time code in the tab, then see the page.',
    notes: 'reason tells them what to do. You see nothing until they press Done.',
    effect: 'read',
    changesRecords: true,
    args: OPERATIONS['tab.handover'].args,
    run: (args, { call }) => call('tab.handover', args),
    ...page,
  }),
];
