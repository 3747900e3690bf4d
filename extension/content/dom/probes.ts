// Questions to the page's own world. They travel as events, under a name that pages cannot guess.
import { parseJson } from '../../../bridge/protocol/json.ts';
import type { EditorAnswer, EditorQuestion } from '../../messages/probes.ts';

let probeEvent: string | undefined;

export function useProbeEvent(name: string | undefined): void {
  probeEvent = name ?? probeEvent;
}

/** It answers by cancelling the event. */
function confirms(target: Node | Window, suffix: string): boolean {
  if (!probeEvent) return false;
  // An event that leaves a closed root would seem to come from its host.
  const root = target instanceof Node ? (target.getRootNode() as Partial<ShadowRoot>) : undefined;
  const init = { composed: root?.mode !== 'closed', cancelable: true };
  return !target.dispatchEvent(new Event(probeEvent + suffix, init));
}

export const hasClickListener = (element: Element): boolean => confirms(element, '');

export const hasWheelListener = (target: Node | Window): boolean => confirms(target, ':wheel');

/** Undefined where the editor's own objects are out of reach. */
export function askEditor(container: Element, question: EditorQuestion): EditorAnswer | undefined {
  let answer: Partial<EditorAnswer> | undefined;
  const take = (event: Event): void => {
    answer = parseJson((event as CustomEvent<string>).detail) as typeof answer;
  };
  addEventListener(`${probeEvent}:answer`, take);
  const detail = JSON.stringify(question);
  container.dispatchEvent(new CustomEvent(`${probeEvent}:editor`, { detail, composed: true }));
  removeEventListener(`${probeEvent}:answer`, take);
  return typeof answer?.text === 'string' ? (answer as EditorAnswer) : undefined;
}
