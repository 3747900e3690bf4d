/** The content script sends it to the page's world, which cancels it while a suggestion or a tooltip may be on its way. */
export const TIMER_QUESTION = 'dsh-chrome-agent:isTimerPending';
