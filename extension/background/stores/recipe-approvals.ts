import { z } from 'zod';
import { upgradedRecipe } from '../../../bridge/protocol/recipes/conversion.ts';
import {
  type ActivationRequest,
  canonicalJson,
  hashOfRecipe,
  type Recipe,
  type RecipeStatus,
  recipeStatusSchema,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { PanelCommand } from '../../messages/panel.ts';
import {
  canRunUnattended,
  hasRoomToActivate,
  isProven,
  type RecipeApproval,
  recipeApprovalSchema,
  type RecipeChange,
  rivalsOf,
} from '../../messages/recipes.ts';
import type { LocalStorage } from '../platform/storage.ts';
import type { DecisionLog } from './decision-log.ts';

const KEY = 'recipes';
/** So that an agent's tests cannot fill the storage, or push out what the person has decided on. */
const MAX_UNDECIDED = 20;
const MAX_ARCHIVED = 50;
const MAX_PASSES = 5;
const MAX_CHANGES = 50;

const entriesSchema = z.object({ entries: z.array(z.unknown()) });

function upgradedEntry(stored: unknown): unknown {
  const entry = recipeApprovalSchema.safeParse(stored).data;
  if (!entry) return stored;
  const recipe = upgradedRecipe(entry.recipe);
  return { ...entry, recipe, unattended: entry.unattended && canRunUnattended(recipe) };
}

const FORMAT = {
  schema: entriesSchema,
  upgrades: [(old: object) => ({ entries: entriesSchema.parse(old).entries.map(upgradedEntry) })],
};

/** The recipes that have passed a test here, and what the person has decided of each. Only the panel decides. */
export class RecipeApprovals {
  readonly changes: Changes;
  entries: RecipeApproval[] = [];

  readonly #storage: LocalStorage;
  readonly #decisions: DecisionLog;

  constructor(storage: LocalStorage, decisions: DecisionLog, changes: Changes) {
    this.#storage = storage;
    this.#decisions = decisions;
    this.changes = changes;
  }

  async load(): Promise<void> {
    const stored = (await this.#storage.read(KEY, FORMAT))?.entries ?? [];
    const entries = stored.map((each) => recipeApprovalSchema.safeParse(each).data);
    // An upgrade changes the content, and the approval moves along.
    for (const entry of entries) {
      if (entry) this.entries.push({ ...entry, hash: await hashOfRecipe(entry.recipe) });
    }
    const unreadable = stored.filter((_each, index) => !entries[index]);
    if (unreadable.length === 0) return;
    await this.#storage.setAside(KEY, unreadable);
    await this.#save();
  }

  get standings(): RecipeStatus[] {
    return this.entries.map((entry) => recipeStatusSchema.parse(entry));
  }

  unattendedEntry(hash: string): RecipeApproval | undefined {
    return this.entries.find(
      (entry) => entry.hash === hash && entry.state === 'active' && entry.unattended,
    );
  }

  /** `pass` is the digest of the inputs, or undefined for a failure, which voids the earlier passes. */
  async noteTest(
    activation: ActivationRequest,
    recipe: Recipe,
    hash: string,
    pass: string | undefined,
  ): Promise<void> {
    const known = this.#find(activation.id, hash);
    if (known && known.state !== 'tested') return;
    const passes =
      pass === undefined ? [] : [...new Set([...(known?.passes ?? []), pass])].slice(-MAX_PASSES);
    if (known) known.passes = passes;
    else if (pass !== undefined) {
      const others = this.entries.filter(
        ({ id, state }) => id !== activation.id || state !== 'tested',
      );
      this.entries = [
        ...others,
        { ...activation, recipe, hash, state: 'tested', unattended: false, passes, changes: [] },
      ];
    }
    await this.#save();
  }

  /** Adds what a whole run has sent. Once the person has approved a list, it stays as they saw it. */
  async noteChanges(hash: string, sent: RecipeChange[]): Promise<void> {
    const open = this.entries.filter(
      (entry) => entry.hash === hash && !(entry.unattended && entry.changes),
    );
    const before = JSON.stringify(open.map(({ changes }) => changes));
    for (const entry of open) {
      const all = [...(entry.changes ?? []), ...sent];
      entry.changes = [...new Map(all.map((each) => [canonicalJson(each), each])).values()].slice(
        -MAX_CHANGES,
      );
    }
    if (JSON.stringify(open.map(({ changes }) => changes)) !== before) await this.#save();
  }

  /** Activating an archived one is a roll-back. */
  async decide({
    id,
    hash,
    state,
    unattended,
    changes,
  }: Extract<PanelCommand, { type: 'decideRecipe' }>): Promise<void> {
    const entry = this.#find(id, hash);
    if (
      !entry ||
      (state === 'active' && !(isProven(entry) && hasRoomToActivate(this.entries, entry)))
    ) {
      return;
    }
    for (const other of state === 'active' ? rivalsOf(this.entries, entry) : []) {
      Object.assign(other, { state: 'archived', unattended: false });
    }
    entry.state = state;
    entry.unattended = unattended && state === 'active' && canRunUnattended(entry.recipe);
    if (entry.unattended) entry.changes = changes;
    this.#decisions.add({
      deed: entry.unattended ? 'unattended' : state,
      subject: entry.name,
    });
    await this.#save();
  }

  #find(id: string, hash: string): RecipeApproval | undefined {
    return this.entries.find((entry) => entry.id === id && entry.hash === hash);
  }

  async #save(): Promise<void> {
    const surplus = (state: RecipeStatus['state'], max: number): RecipeApproval[] =>
      this.entries.filter((entry) => entry.state === state).slice(0, -max);
    const dropped = new Set([
      ...surplus('tested', MAX_UNDECIDED),
      ...surplus('archived', MAX_ARCHIVED),
    ]);
    this.entries = this.entries.filter((entry) => !dropped.has(entry));
    this.changes.notify();
    await this.#storage.write(KEY, { format: 2, entries: this.entries });
  }
}
