// Services that a host may lack, or have in another shape. Each costs only its own feature.
import type { Context } from '@deepseek-ai/cordis';
import type {} from '@deepseek-ai/dsh-commands';
import type {} from '@deepseek-ai/dsh-settings';
import type {} from '@deepseek-ai/dsh-skill';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import type { Skill } from '../../tools/guidance.ts';
import { CARD_KEYS, NAMESPACE, STATUS_PATH, type WebStatus } from '../web-contract.ts';

export class OptionalServices {
  readonly #ctx: Context;
  readonly #warnings: string[];

  constructor(ctx: Context, warnings: string[]) {
    this.#ctx = ctx;
    this.#warnings = warnings;
  }

  addSkill(skill: Skill): void {
    this.#using(
      'skills',
      'The skill',
      ({ skills }) => void skills.register({ ...skill, source: 'runtime' }),
    );
  }

  addCommand(
    name: string,
    description: string,
    hint: string,
    run: (input: string, signal: AbortSignal) => Promise<string>,
  ): void {
    this.#using('commands', `/${name}`, ({ commands }) => {
      commands.register({
        name,
        description,
        input: { hint },
        handler: ({ rawInput, signal }) =>
          run(rawInput.trim(), signal).then(
            (text) => ({ kind: 'success', text }),
            (error: unknown) => ({ kind: 'error', text: messageOf(error) }),
          ),
      });
    });
  }

  /** Newer hosts let one plugin be their browser. */
  claimBrowserSlot(): void {
    this.#using('browserUse', "DSH's browser slot", (scope) => {
      (scope.get('browserUse') as { register(name: string): unknown }).register(NAMESPACE);
    });
  }

  serveStatus(statusOf: () => WebStatus): void {
    this.#using('webServer', 'The status line', (scope) => {
      scope.effect(() =>
        scope.webServer.register({
          kind: 'exact',
          path: STATUS_PATH,
          handler(_request, response) {
            response.writeHead(200, {
              'content-type': 'application/json',
              'cache-control': 'no-store',
            });
            response.end(JSON.stringify(statusOf()));
          },
        }),
      );
    });
  }

  /** `onValues` gets what the person has set on the card, unchecked. */
  addSettingsCard(
    base: Record<string, unknown>,
    onValues: (values: Record<string, unknown>) => void,
  ): void {
    this.#using('settings', 'The settings card', async (scope) => {
      const { default: Schema } = await import('@deepseek-ai/schemastery');
      // We check the values, since the host would drop the whole section for one bad one.
      const schema = Schema.object(Object.fromEntries(CARD_KEYS.map((key) => [key, Schema.any()])));
      const section = scope.settings.register(
        NAMESPACE as Parameters<typeof scope.settings.register>[0],
        schema,
        { base },
      );
      scope.effect(() => section.watch(onValues));
      onValues(section.get());
    });
  }

  #using(service: string, feature: string, use: (scope: Context) => void | Promise<void>): void {
    this.#ctx.inject([service], async (scope) => {
      try {
        await use(scope);
      } catch (error) {
        this.#warnings.push(`${feature} is off in this DSH: ${messageOf(error)}`);
      }
    });
  }
}
