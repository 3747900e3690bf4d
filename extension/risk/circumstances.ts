import type { Risk } from '../messages/changes.ts';
import type { Sample } from './background.ts';

/** What a control, and the words around it, say of the changes that it may cause. */
export interface ControlReading {
  risk?: Risk;
  /** It is a command, and is asked about before it is used. */
  isCommand?: boolean;
  /** The risk is in its own words, and not only in those around it. */
  hasRiskyLabel?: boolean;
  saysItWrites?: boolean;
  form?: 'signIn' | 'search';
}

/** A value that the agent has put into a field. A widget that fills a form's field has neither a name nor a value. */
export interface Entry {
  label: string;
  /** The field's `name` or `id`. */
  name: string;
  /** Empty for a secret, and for a box that was ticked. */
  value: string;
  /** The heading that it stands under. */
  heading?: string;
  /** For an editor, words of its text, until the page has sent them. */
  unsentWords?: string[];
  /** The names of the controls whose changes have been reported as lacking them. */
  missedBy?: string[];
}

/** What is known of a change, apart from the change itself. */
export interface Circumstances {
  /** The site that got the input. */
  site: string;
  /** The site of the frame that sends it. */
  sender: string;
  /** Absent if the document has had no input. */
  control?: ControlReading;
  /** An input on the page before has led to this one. */
  followsInput?: boolean;
  entries: Entry[];
  background: Sample[];
}
