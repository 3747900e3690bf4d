import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { fromBase64 } from '../../view/base64.ts';
import { describe, elementOf, resolve } from '../dom/handles.ts';
import { closest, contains, elementAt, nextFrame } from '../dom/tree.ts';
import { elementsUnder } from '../dom/visibility.ts';
import { isDisabled } from '../snapshot/controls.ts';
import { announceChange } from './fields.ts';
import { formOf } from './forms.ts';

let received: File[] = [];

function isFileInput(element: unknown): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

export function fileInputOf({ handle }: ContentArgs<'fileInputOf'>): ContentResult<'fileInputOf'> {
  const element = resolve(handle);
  if (!element) return null;
  const label = closest(element, 'label') as HTMLLabelElement | undefined;
  // A click on its submit button would send the form without the file.
  const form = formOf(element, false) && closest(element, 'form');
  const held = elementsUnder(form ?? element, true).filter(isFileInput);
  const input = [element, label?.control, held.length === 1 && held[0]].find(isFileInput);
  return input ? { handle: describe(input).handle, isMultiple: input.multiple } : null;
}

export function receivePiece({
  index,
  offset,
  name,
  mediaType,
  data,
}: ContentArgs<'receivePiece'>): null {
  if (index === 0 && offset === 0) received = [];
  const earlier = received.slice(index, index + 1);
  received[index] = new File([...earlier, fromBase64(data)], name, { type: mediaType });
  return null;
}

/** A zone says that it takes a drop by cancelling the events before it. */
async function dropOn(zone: Element, dataTransfer: DataTransfer): Promise<boolean | 'byPage'> {
  const { x, y, width, height } = zone.getBoundingClientRect();
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const init = { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true };
  const isTaken = (type: string): boolean => {
    // A zone may put up an overlay that is to get the drop.
    const top = elementAt(clientX, clientY);
    return !(top && contains(zone, top) ? top : zone).dispatchEvent(new DragEvent(type, init));
  };

  isTaken('dragenter');
  await nextFrame();
  if (isTaken('dragover')) {
    // Many pages cancel every drop, only so that Chrome does not open the file.
    let isTakenInside = true;
    const note = (event: Event): void => void (isTakenInside = event.defaultPrevented);
    document.body.addEventListener('drop', note);
    const isCancelled = isTaken('drop');
    document.body.removeEventListener('drop', note);
    return isCancelled && (isTakenInside || 'byPage');
  }
  isTaken('dragleave');
  return false;
}

export async function giveFiles(
  request: ContentArgs<'giveFiles'>,
): Promise<ContentResult<'giveFiles'>> {
  const dataTransfer = new DataTransfer();
  for (const file of received.splice(0)) dataTransfer.items.add(file);
  if (dataTransfer.files.length === 0) return { obstacle: 'stale' };
  if ('byEvent' in request) {
    return !dispatchEvent(new DragEvent(request.byEvent, { dataTransfer, cancelable: true }));
  }

  const element = 'into' in request ? resolve(request.into) : elementOf(request.onto);
  if (!element) return { obstacle: 'stale' };
  if (isDisabled(element)) return { obstacle: 'disabled' };
  if (!isFileInput(element)) return dropOn(element, dataTransfer);
  element.files = dataTransfer.files;
  announceChange(element);
  return true;
}
