// Services that a host may lack, or have in another shape. Each costs only its own feature.
import type { Context } from '@deepseek-ai/cordis';
import type {} from '@deepseek-ai/dsh-browser-use';
import type { BrowserUseProviderName } from '@deepseek-ai/dsh-browser-use/brand';
import type {} from '@deepseek-ai/dsh-commands';
import type {} from '@deepseek-ai/dsh-host-webserver';
import type {} from '@deepseek-ai/dsh-skill';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import type { Skill } from '../../tools/guidance.ts';
import { NAMESPACE } from '../web-contract.ts';
import { afterOtherPlugins } from './core.ts';

export class OptionalServices {
  readonly #ctx: Context;
  readonly #warnings: string[];

  constructor(ctx: Context, warnings: string[]) {
    this.#ctx = ctx;
    this.#warnings = warnings;
  }

  addSkill(skill: Skill): void {
    this.using(
      'skills',
      'The skill',
      ({ skills }) => void skills.register({ ...skill, source: 'runtime' }),
    );
  }

  addCommand(
    { name, description, hint }: { name: string; description: string; hint: string },
    run: (input: string, agentId: string, signal: AbortSignal) => Promise<string>,
  ): void {
    this.using('commands', `/${name}`, ({ commands }) => {
      commands.register({
        name,
        description,
        input: { hint },
        handler: ({ rawInput, agent, signal }) =>
          run(rawInput.trim(), agent.id, signal).then(
            (text) => ({ kind: 'success', text }),
            (error: unknown) => ({ kind: 'error', text: messageOf(error) }),
          ),
      });
    });
  }

  /** Later hosts let one plugin be their browser, and one that claims that second fails to load. */
  claimBrowserSlot(): void {
    this.using('browserUse', "DSH's browser slot", (scope) => {
      afterOtherPlugins(scope, () => {
        const { browserUse } = scope;
        if (!browserUse.providerName) browserUse.register(NAMESPACE as BrowserUseProviderName);
      });
    });
  }

  /** `valueFor` is given the address as it was asked for, and returns nothing to refuse it. */
  serveJson(path: string, valueFor: (url: URL) => object | undefined): void {
    this.using('webServer', 'Our part of the page', (scope) => {
      scope.effect(() =>
        scope.webServer.register({
          kind: 'exact',
          path: `/${path}`,
          handler({ url = '', headers }, response) {
            const address = URL.parse(url, `http://${headers.host}`);
            const value = address && valueFor(address);
            response.writeHead(value ? 200 : 403, {
              'content-type': 'application/json',
              'cache-control': 'no-store',
            });
            response.end(JSON.stringify(value ?? {}));
          },
        }),
      );
    });
  }

  using(
    services: string | string[],
    feature: string,
    use: (scope: Context) => void | Promise<void>,
  ): void {
    this.#ctx.inject([services].flat(), async (scope) => {
      try {
        await use(scope);
      } catch (error) {
        this.#warnings.push(`${feature} is off in this DSH: ${messageOf(error)}`);
      }
    });
  }
}
