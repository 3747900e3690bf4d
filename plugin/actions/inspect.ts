import { z } from 'zod';
import { downloadListSchema, MAX_DOWNLOADS_KEPT } from '../../bridge/protocol/files.ts';
import { OPERATIONS } from '../../bridge/protocol/operations.ts';
import { wordDownload } from '../wording/downloads.ts';
import { defineAction } from './action.ts';

const DEFAULT_LIMIT = 20;

export const INSPECT_ACTIONS = [
  defineAction({
    name: 'inspect.downloads',
    summary: "List this session's downloads, after waiting for those under way.",
    notes: 'clear empties the list afterwards, and keeps the files.',
    effect: 'read',
    args: OPERATIONS['file.list'].args.extend({
      limit: z.int().min(1).max(MAX_DOWNLOADS_KEPT).optional(),
      clear: z.boolean().optional(),
    }),
    result: downloadListSchema,
    async run({ limit = DEFAULT_LIMIT, clear, timeoutMs }, { session, call }) {
      // A launched browser is not started just to be asked.
      const reports = session.source.current
        ? (await call('file.list', { timeoutMs })).downloads
        : [];
      await session.downloads.collectAll(reports);
      const downloads = session.downloads.latest(limit);
      if (clear) session.downloads.clearList();
      return { downloads };
    },
    render: ({ downloads }) => downloads.map(wordDownload).join('\n') || 'There are no downloads.',
  }),
];
