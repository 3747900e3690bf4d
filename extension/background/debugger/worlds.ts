import type { DebuggerEvent } from './tab-debugger.ts';

/** One JavaScript context of one document. */
export interface World {
  id: number;
  uniqueId: string;
  sessionId: string | undefined;
  frameId: string;
  origin: string;
  /** The page's own, and not a content script's. */
  isDefault: boolean;
}

export class Worlds {
  all: World[] = [];

  find(id: number | undefined, sessionId: string | undefined): World | undefined {
    return this.all.findLast((world) => world.id === id && world.sessionId === sessionId);
  }

  record({ method, params }: DebuggerEvent, sessionId: string | undefined): void {
    if (method === 'Runtime.executionContextCreated') {
      const { id, uniqueId, origin } = params.context;
      const { frameId, isDefault } = params.context.auxData as Pick<World, 'frameId' | 'isDefault'>;
      this.all.push({ id, uniqueId, origin, sessionId, frameId, isDefault });
    } else if (method === 'Runtime.executionContextDestroyed') {
      this.all = this.all.filter(({ uniqueId }) => uniqueId !== params.executionContextUniqueId);
    } else if (method === 'Runtime.executionContextsCleared') {
      this.all = this.all.filter((world) => world.sessionId !== sessionId);
    } else if (method === 'Target.detachedFromTarget') {
      this.all = this.all.filter((world) => world.sessionId !== params.sessionId);
    }
  }
}
