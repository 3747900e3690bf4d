import { z } from 'zod';
import type { Action } from '../actions/shared/action.ts';
import type { Surface } from '../config/keys.ts';
import type { Prompts } from '../config/prompts.ts';
import type { AgentSession } from '../engine/agent-session.ts';
import { indexArgsSchema, readIndex, reworded } from './action-index.ts';
import { parseArguments } from './arguments.ts';
import { ACTIONS, findAction } from './catalogue.ts';
import { type Envelope, failed, succeeded } from './envelope.ts';
import { failureLines, wordProgress } from './failure-text.ts';
import { fullSchema, residentSchema } from './model-schema.ts';
import { type Invocation, runAction, wordEnvelope } from './runner.ts';
import type { JsonSchema } from './shape.ts';

const INDEX = 'index';

export interface Tool {
  name: string;
  /** The action that it runs. Absent for the tool that runs any, and `index` for the index. */
  action?: string;
  description: string;
  parameters: JsonSchema;
  readOnly: boolean;
  /** Never throws. */
  run(args: unknown, invocation: Invocation): Promise<Envelope>;
}

function toolFor(action: Action, fields: Omit<Tool, 'run' | 'readOnly'>): Tool {
  return {
    ...fields,
    action: action.name,
    readOnly: action.effect === 'read' && !action.changesRecords,
    run: (args, invocation) => runAction(action.name, args, invocation),
  };
}

function shortcut(name: string, actionName: string, keys: string, description: string): Tool {
  const action = findAction(actionName);
  const parameters = residentSchema(action.args, keys.split(' '));
  return toolFor(action, { name, description, parameters });
}

function coreTools(prefix: string): Tool[] {
  return [
    shortcut(
      `${prefix}_open`,
      'target.open',
      'url newTab find',
      "Open a URL in the user's browser, and see the screen. If you need just one thing there, find shows only the lines with that text.",
    ),
    shortcut(
      `${prefix}_observe`,
      'observe.read',
      'sections find ref cursor full maxChars',
      'See the screen again, or read beyond it. find: lines with this text, anywhere on the page, with refs. sections: the whole page (content is its text). ref: one part. cursor: the rest of a long answer. full: the whole screen, if you lack a view that this one builds on.',
    ),
    shortcut(
      `${prefix}_act`,
      'act.batch',
      'steps type ref locator value replace checked key direction to files accept text seconds expect url find',
      'Run steps in order, then see the page. Put all the steps you can foresee in one call. Target by ref, or by locator: {role, name} | {label} | {text} | {css}, which waits for its element. scroll takes direction or to ("top", "bottom" or a text); fill with replace swaps only that text; drag takes to (a ref) or by {x, y}; upload takes files (paths); goto takes url. expect checks that a text or URL then shows. find is as in open.',
    ),
  ];
}

const callArgsSchema = z.strictObject({
  action: z.string(),
  args: z.record(z.string(), z.unknown()).optional(),
});

/** For a tool's own arguments, which are checked before any action is known. */
async function refusingBadInput(name: string, run: () => Promise<Envelope>): Promise<Envelope> {
  try {
    return await run();
  } catch (error) {
    return failed(name, error);
  }
}

function indexedTools(prefix: string): Tool[] {
  const [index, call] = [`${prefix}_index`, `${prefix}_call`];
  return [
    {
      name: index,
      action: INDEX,
      description: "List the browser's actions, or get the arguments of a group or an action.",
      parameters: residentSchema(indexArgsSchema, ['group', 'action', 'query']),
      readOnly: true,
      run: (given, { session }) =>
        refusingBadInput(INDEX, () => {
          const text = readIndex(
            parseArguments(index, indexArgsSchema, given),
            session.settings.prompts,
          );
          return Promise.resolve(succeeded(INDEX, { text }));
        }),
    },
    {
      name: call,
      description: `Run an action from ${index}, such as target.open {url}, target.request_tab {reason} for the page the user is on, or target.handover {reason} for a sign-in.`,
      parameters: residentSchema(callArgsSchema, ['action', 'args']),
      readOnly: false,
      run: (given, invocation) =>
        refusingBadInput('call', () => {
          const { action, args } = parseArguments(call, callArgsSchema, given);
          return runAction(action, args, invocation);
        }),
    },
  ];
}

function flatTools(prefix: string, prompts: Prompts): Tool[] {
  return reworded(ACTIONS, prompts).map((action) =>
    toolFor(action, {
      name: `${prefix}_${action.name.replace('.', '_')}`,
      description: [action.summary, action.notes].filter(Boolean).join(' '),
      parameters: fullSchema(action.args),
    }),
  );
}

export function toolsFor({ toolSurface, toolPrefix }: Surface, prompts: Prompts = {}): Tool[] {
  const tools =
    toolSurface === 'flat'
      ? flatTools(toolPrefix, prompts)
      : [...(toolSurface === 'core' ? coreTools(toolPrefix) : []), ...indexedTools(toolPrefix)];
  return tools.map((tool) => ({
    ...tool,
    description: prompts.tools?.[tool.name] ?? tool.description,
  }));
}

/** Overrides for a tool or an action that there is not. */
export function strayPrompts(
  tools: Tool[],
  { tools: descriptions = {}, actions = {} }: Prompts,
): string[] {
  const known = new Set([...tools, ...ACTIONS].map(({ name }) => name));
  return Object.keys({ ...descriptions, ...actions })
    .filter((name) => !known.has(name))
    .map((name) => `prompts names ${JSON.stringify(name)}, which is no tool or action here.`);
}

/** For a call that was stopped, where the host would drop its result. Undefined if it had changed nothing. */
export function wordStopped(envelope: Envelope, { withHint = true } = {}): string | undefined {
  if (envelope.ok) {
    if (envelope.action === INDEX || findAction(envelope.action).effect === 'read') {
      return undefined;
    }
    return `CANCELLED: It was stopped too late, and ${envelope.action} ran to its end.\n${wordEnvelope(envelope)}`;
  }
  const [first, ...rest] = [
    ...failureLines(envelope),
    ...(withHint ? [`Next: ${envelope.error.hint}`] : []),
  ];
  const hasRun = wordProgress(envelope.error).length > 0;
  if (!hasRun && envelope.executionStatus !== 'outcome_unknown') return undefined;
  // The first line is what the person sees on the call's card.
  return `${first}${hasRun ? ' ' : '\n'}${rest.join('\n')}`;
}

/** A cancelled call gets no answer over MCP or in a shell, so the next result tells what it had done. */
export function wordForSession(
  envelope: Envelope,
  session: AgentSession,
  wasCancelled: boolean,
): string {
  const stopped = wasCancelled && wordStopped(envelope, { withHint: false });
  if (stopped) {
    session.untold.push(
      `Your earlier ${envelope.action} was stopped part-way:\n${stopped.trimEnd()}`,
    );
  }
  return [wordToolResult(envelope), ...(wasCancelled ? [] : session.untold.splice(0))].join('\n');
}

export function wordToolResult(envelope: Envelope): string {
  const isIndex = envelope.ok && envelope.action === INDEX;
  return isIndex ? (envelope.result as { text: string }).text : wordEnvelope(envelope);
}
