/** How long a control that has appeared, moved or changed takes no click that was meant for another. */
export const ARMING_MS = 500;
const CONTROLS = 'button, label.choice, summary';

/**
 * A click often puts another control under the pointer: Resume for Stop, the next rule's Remove for this
 * one's. So the place of a clicked control is covered for a moment, and no control takes a double-click.
 */
export function guardSecondClicks(): void {
  const cover = Object.assign(document.createElement('div'), { className: 'cover' });
  let timer: ReturnType<typeof setTimeout> | undefined;
  let last: { control: Element; at: number } | undefined;

  const onClick = (event: MouseEvent): void => {
    const control = (event.target as Element).closest(CONTROLS);
    // A view's tab stays where it is.
    if (!control || control.role === 'tab') return;
    // A second Enter finds the same button under another name.
    const isSecondKey =
      event.detail === 0 &&
      control.matches('.buttons > button, button.icon') &&
      control === last?.control &&
      event.timeStamp - last.at < ARMING_MS;
    if (event.detail > 1 || isSecondKey) {
      event.preventDefault();
      return event.stopPropagation();
    }
    last = { control, at: event.timeStamp };
    if (event.detail === 0) return;
    const { left, top, width, height } = control.getBoundingClientRect();
    Object.assign(cover.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    document.documentElement.append(cover);
    clearTimeout(timer);
    timer = setTimeout(() => cover.remove(), ARMING_MS);
  };
  addEventListener('click', onClick, true);
  // A key that is held down would press whatever gets the focus.
  addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && event.preventDefault(),
    true,
  );
  cover.addEventListener('mousedown', (event) => event.preventDefault());
}
