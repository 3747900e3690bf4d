import { z } from 'zod';
import { upgradedRecipe } from '../../../bridge/protocol/recipes/conversion.ts';
import {
  type ActivationRequest,
  hashOfRecipe,
  idFor,
  type Recipe,
  type RecipeStatus,
  type Rehearsal,
} from '../../../bridge/protocol/recipes/schema.ts';
import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { PanelCommand } from '../../messages/panel.ts';
import {
  canRunUnattended,
  distinctChanges,
  familyOf,
  hasRoomToActivate,
  isProven,
  MAX_RECIPE_CHANGES,
  type RecipeApproval,
  recipeApprovalSchema,
  type RecipeChange,
  rivalsOf,
} from '../../messages/recipes.ts';
import type { LocalStorage } from '../platform/storage.ts';
import type { DecisionLog } from './decision-log.ts';

const KEY = 'recipes';
/** So that an agent's tests cannot fill the storage. One from the panel has no file, and stays until it is deleted. */
const MAX_UNDECIDED = 20;
const MAX_ARCHIVED = 50;
const MAX_PASSES = 5;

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

  get active(): RecipeApproval[] {
    return this.entries.filter(({ state }) => state === 'active');
  }

  activeIn(family: string): RecipeApproval | undefined {
    return this.active.find((entry) => familyOf(entry) === family);
  }

  /** The one of that id that is active, or else the last that was. */
  approvedAs(id: string | undefined): RecipeApproval | undefined {
    const approved = this.entries.filter((entry) => entry.id === id && entry.state !== 'tested');
    return approved.find(({ state }) => state === 'active') ?? approved.at(-1);
  }

  /** `pass` is the digest of a test's inputs, or a rehearsal. It is undefined for a failure, which voids the earlier passes. */
  async noteTest(
    activation: ActivationRequest,
    content: Pick<RecipeApproval, 'recipe' | 'hash' | 'form'>,
    pass: string | Rehearsal | undefined,
  ): Promise<void> {
    const entry =
      this.#find(activation.id, content.hash) ??
      (pass ? this.#addTested(activation, content) : undefined);
    if (entry?.state !== 'tested') return;
    if (typeof pass === 'string') {
      entry.passes = [...new Set([...entry.passes, pass])].slice(-MAX_PASSES);
    } else if (pass) entry.rehearsal = pass;
    else Object.assign(entry, { passes: [], rehearsal: undefined });
    await this.#save();
  }

  /** For one that the person has reviewed and rehearsed in the panel. It is active at once. */
  async add(name: string, recipe: Recipe, changes: RecipeChange[]): Promise<RecipeApproval> {
    const hash = await hashOfRecipe(recipe);
    const known = this.active.find((each) => each.hash === hash && each.name === name);
    if (known) return known;
    const id = idFor(name, (each) =>
      this.entries.some((entry) => [entry.id, entry.replaces, entry.family].includes(each)),
    );
    const entry: RecipeApproval = {
      ...{ id, name, revision: 1, minInputSets: 1, maxActive: Number.MAX_SAFE_INTEGER },
      ...{ recipe, hash, changes, passes: [], rehearsal: {} },
      state: 'active',
      unattended: false,
      isFromPanel: true,
    };
    this.entries.push(entry);
    this.#decisions.add({ deed: 'active', subject: name });
    await this.#save();
    return entry;
  }

  /** An active one has to be archived first. */
  async remove(id: string, hash: string): Promise<void> {
    const entry = this.#find(id, hash);
    this.entries = this.entries.filter((each) => each !== entry || each.state === 'active');
    await this.#save();
  }

  /**
   * Adds what a whole run has sent. Once the person has approved a list for unattended runs, it stays as they
   * saw it. A trial, such as a rehearsal, adds only to a list that they have yet to decide on.
   */
  async noteChanges(hash: string, sent: RecipeChange[], { isTrial = false } = {}): Promise<void> {
    const isOpen = ({ state, unattended, changes }: RecipeApproval): boolean =>
      isTrial ? state === 'tested' : !(unattended && changes);
    const open = this.entries.filter((entry) => entry.hash === hash && isOpen(entry));
    const before = JSON.stringify(open.map(({ changes }) => changes));
    for (const entry of open) {
      const all = [...(entry.changes ?? []), ...sent];
      entry.changes = distinctChanges(all).slice(-MAX_RECIPE_CHANGES);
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
      entry.family = familyOf(other);
    }
    entry.state = state;
    delete entry.rehearsal?.unsent;
    entry.unattended = unattended && state === 'active' && canRunUnattended(entry.recipe);
    if (entry.unattended) entry.changes = changes;
    this.#decisions.add({
      deed: entry.unattended ? 'unattended' : state,
      subject: entry.name,
    });
    await this.#save();
  }

  /** A fork starts from what its original sends, since a rehearsal can show only the first change. */
  #addTested(
    activation: ActivationRequest,
    content: Pick<RecipeApproval, 'recipe' | 'hash' | 'form'>,
  ): RecipeApproval {
    const original = this.approvedAs(activation.replaces) ?? this.approvedAs(activation.id);
    const entry: RecipeApproval = {
      ...activation,
      ...content,
      state: 'tested',
      unattended: false,
      passes: [],
      changes: [...(original?.changes ?? [])],
      family: original && familyOf(original),
    };
    const others = this.entries.filter(({ id, state }) => id !== entry.id || state !== 'tested');
    this.entries = [...others, entry];
    return entry;
  }

  #find(id: string, hash: string): RecipeApproval | undefined {
    return this.entries.find((entry) => entry.id === id && entry.hash === hash);
  }

  async #save(): Promise<void> {
    const surplus = (state: RecipeStatus['state'], max: number): RecipeApproval[] =>
      this.entries.filter((entry) => entry.state === state && !entry.isFromPanel).slice(0, -max);
    const dropped = new Set([
      ...surplus('tested', MAX_UNDECIDED),
      ...surplus('archived', MAX_ARCHIVED),
    ]);
    this.entries = this.entries.filter((entry) => !dropped.has(entry));
    this.changes.notify();
    await this.#storage.write(KEY, { format: 2, entries: this.entries });
  }
}
