// The parts of DSH's web page that the client uses.
import type { ComponentType } from 'react';

export interface Store<T> {
  getSnapshot(): T;
  subscribe(listener: () => void): () => void;
}

export type Values = Record<string, unknown>;

export interface SettingsScope extends Store<{ base?: Values; user?: Values; writable: boolean }> {
  set(key: string, value: unknown): Promise<void>;
  unset(key: string): Promise<void>;
}

export interface ClientContext {
  inject(services: string[], use: (scope: ClientContext) => void): void;
  effect(setUp: () => () => void): void;
  slots: {
    inject(slot: string, fill: () => unknown): void;
    register<Props>(
      options: { name: string; key: string; locale: string },
      view: ComponentType<Props>,
    ): unknown;
  };
  locale: {
    register(namespace: string, words: Record<string, Record<string, string>>): () => void;
  };
  settingsScope: { bind(spec: { namespace: string }): SettingsScope };
}

export interface Worded {
  t: (key: string) => string;
}
