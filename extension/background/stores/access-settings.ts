import { z } from 'zod';
import { type Mode, modeSchema, type Rule, ruleSchema } from '../../../bridge/protocol/access.ts';
import type { LaunchPreset } from '../../../bridge/protocol/installation.ts';
import { isSameServer, siteMatches } from '../../../bridge/protocol/sites.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { LocalStorage, SessionStorage } from '../platform/storage.ts';

const KEY = 'access';

const storedSchema = z.object({
  format: z.literal(1),
  mode: modeSchema,
  rules: z.array(ruleSchema),
  damaged: z.boolean().optional(),
  answersInHost: z.boolean().optional(),
});
type StoredSettings = z.infer<typeof storedSchema>;

/** What the person has decided. Only the panel changes it. */
export class AccessSettings {
  readonly changes: Changes;
  /** Present in a launched browser. */
  launch: LaunchPreset | undefined;
  #stored: StoredSettings = { format: 1, mode: 'read-only', rules: [] };
  #ownOrigins = new Set<string>();

  readonly #storage: LocalStorage;
  readonly #sessionStorage: SessionStorage;

  constructor(storage: LocalStorage, sessionStorage: SessionStorage, changes: Changes) {
    this.#storage = storage;
    this.#sessionStorage = sessionStorage;
    this.changes = changes;
  }

  async load(launch: LaunchPreset | undefined): Promise<void> {
    this.launch = launch;
    this.#ownOrigins = new Set(await this.#sessionStorage.get<string[]>('ownOrigins'));
    const stored = await this.#storage.read(
      KEY,
      { schema: storedSchema },
      { ...this.#stored, damaged: true },
    );
    if (stored) this.#stored = stored;
    else {
      await this.#update({
        mode: launch?.mode ?? 'standard',
        rules: (launch?.rules ?? []).map((rule) => ruleSchema.parse(rule)),
      });
    }
  }

  get rules(): Rule[] {
    return this.#stored.rules;
  }

  get mode(): Mode {
    const { mode } = this.#stored;
    return mode === 'unrestricted' && !this.launch ? 'standard' : mode;
  }

  get damaged(): boolean {
    return this.#stored.damaged ?? false;
  }

  async noteDamage(): Promise<void> {
    await this.#update({ mode: 'read-only', damaged: true });
  }

  async setMode(mode: Mode): Promise<void> {
    await this.#update({ mode, damaged: undefined });
  }

  /** Whether a confirmation may also be answered in the host's own prompt. */
  get answersInHost(): boolean {
    return this.launch !== undefined || this.#stored.answersInHost === true;
  }

  async setAnswersInHost(answersInHost: boolean): Promise<void> {
    await this.#update({ answersInHost });
  }

  async setRules(rules: Rule[]): Promise<void> {
    const bySite = new Map(this.rules.map((rule) => [rule.site, rule]));
    for (const rule of rules) bySite.set(rule.site, rule);
    await this.#update({ rules: [...bySite.values()] });
  }

  async removeRule(site: string): Promise<void> {
    await this.#update({ rules: this.rules.filter((rule) => rule.site !== site) });
  }

  /** The relay and DSH's own pages. They stay out of bounds after whoever named them has left. */
  async protect(origins: string[]): Promise<void> {
    if (origins.every((origin) => this.#ownOrigins.has(origin))) return;
    for (const origin of origins) this.#ownOrigins.add(origin);
    this.changes.notify();
    await this.#sessionStorage.set('ownOrigins', [...this.#ownOrigins]);
  }

  get ownOrigins(): string[] {
    return [...this.#ownOrigins];
  }

  isProtected(origin: string): boolean {
    return this.ownOrigins.some((own) => isSameServer(own, origin));
  }

  isSensitive(origin: string): boolean {
    return this.rules.some(({ site, sensitive }) => sensitive && siteMatches(site, origin));
  }

  hasSensitive(origins: string[]): boolean {
    return origins.some((origin) => this.isSensitive(origin));
  }

  async #update(change: Partial<StoredSettings>): Promise<void> {
    this.#stored = { ...this.#stored, ...change };
    this.changes.notify();
    await this.#storage.write(KEY, this.#stored);
  }
}
