import type { Consequence } from '../../messages/cards.ts';
import type { Inspected } from '../../messages/content.ts';

// A heuristic: it reads labels in English and Chinese, and distrusts form buttons in any other.

const WORDS: [Consequence, RegExp][] = [
  ['signOut', /\b(sign|log)[ -]?(out|off)\b|退出|登出|注销/i],
  [
    'delete',
    /\b(delete|deletion|remove|erase|destroy|discard|trash|purge|wipe|revoke|deactivate|terminate|unsubscribe|uninstall|(close|cancel) (my |your |this )?(account|order|subscription|booking|plan|payment))\b|删除|刪除|移除|清空|销毁|撤销|解绑|取消订[单阅]/i,
  ],
  [
    'pay',
    /\b(pay|buy|purchase|check ?out|donate|transfer|withdraw|sell|subscribe|order now|book now|place (my |your |an? |the )?(order|bid)|(confirm|submit|complete|make|send|authori[sz]e|approve) (my |your |an? |the )?(order|payment|booking))\b|支付|付款|购买|購買|下单|结算|转账|轉帳|汇款|提现|充值|提交订单/i,
  ],
  ['send', /\b((re)?send|reply|forward|invite)\b|发送|發送|傳送|回复|转发|邀请/i],
  [
    'publish',
    /\b(publish|post|tweet|deploy|merge|make public|go live)\b|发布|發佈|发表|上线|公开/i,
  ],
  [
    'access',
    /\b((change|update|reset|set) (my |your |the )?(password|visibility|permissions?)|(generate|create|add) (an? |new )?(access |api )?(token|key)|add (an? )?(collaborator|member|owner|admin|push mirror)|authori[sz]e|grant|block|ban|suspend|archive (this )?(repo|repository|project))\b|^leave$|修改密码|重置密码|授权|拉黑|封禁|添加(成员|协作者)/i,
  ],
];

/** A longer label on a plain link is a title, such as a mail's subject, and not a command. */
const MAX_COMMAND_WORDS = 4;

/** A button that leaves it to a dropdown to say what it does. */
const NEUTRAL_LABEL = /^(go|ok|apply|submit|run|execute|continue|confirm|执行|确定|应用|提交|)$/i;

/** A button that agrees to a question, which is then what says what it does. */
const AGREEMENT = /^(yes|ok|confirm|continue|proceed|i understand|是|确定|确认|继续)(?![a-z])/i;
const REFUSAL = /^(cancel|no|back|close|取消|否|返回|关闭)(?![a-z])/i;

const isCommand = (label: string): boolean => label.split(' ').length <= MAX_COMMAND_WORDS;

export function consequenceOfWords(labels: string[]): Consequence | undefined {
  return WORDS.find(([, pattern]) => labels.some((label) => pattern.test(label)))?.[0];
}

function isUnderstood(label: string, language: string): boolean {
  const letters = label.replace(/\P{L}/gu, '');
  if (/^[a-z\p{Script=Han}]*\p{Script=Han}[a-z\p{Script=Han}]*$/iu.test(letters)) {
    return !/^ja/i.test(language);
  }
  return /^[a-z]+$/i.test(letters) && /^((en|zh)\b|$)/i.test(language);
}

function ofSubmitting({ form, language }: Inspected): Consequence | undefined {
  if (!form) return undefined;
  const isUnread = form.method === 'post' && !isUnderstood(form.submitLabel, language);
  const labels = NEUTRAL_LABEL.test(form.submitLabel) ? form.choices : [form.submitLabel];
  const isSent = form.method === 'post' && !REFUSAL.test(form.submitLabel);
  const byAddress = isSent ? consequenceOfUrl(form.action, { isPosted: true }) : undefined;
  return consequenceOfWords(labels) ?? byAddress ?? (isUnread ? 'submit' : undefined);
}

/** What clicking the element may bring about, if it is something to ask the person about. */
export function consequenceOfClick(element: Inspected): Consequence | undefined {
  const { inputKind, link, labels } = element;
  if (inputKind !== 'none' && inputKind !== 'toggle') return undefined;
  // Ticking "Send me news" in a form does nothing until the form is sent.
  if (inputKind === 'toggle' && element.role !== 'button') return undefined;
  if (link?.downloads) return 'download';

  const isPlainLink = link !== undefined && /^https?:[^#]*(#.+)?$/.test(link.url);
  const commands = isPlainLink ? labels.filter(isCommand) : labels;
  const byWords = consequenceOfWords(commands);
  // A link such as "Change password" only leads to the form, whose own button is confirmed.
  if (isPlainLink && byWords === 'access' && !consequenceOfUrl(link.url)) return undefined;
  const agrees = labels.some((label) => AGREEMENT.test(label));
  const byQuestion = agrees ? consequenceOfWords([element.question ?? '']) : undefined;
  return byWords ?? byQuestion ?? (inputKind === 'none' ? ofSubmitting(element) : undefined);
}

/** Whether only following it might act. */
export function isConsequentialLink(url: string, label: string): boolean {
  return (consequenceOfUrl(url) ?? consequenceOfWords([label].filter(isCommand))) !== undefined;
}

/** The same for choosing an option of a native dropdown. */
export function consequenceOfChoice(element: Inspected, choice: string): Consequence | undefined {
  return element.actsOnChange && isCommand(choice) ? consequenceOfWords([choice]) : undefined;
}

/** The same for a key, which may activate the element or submit its form. */
export function consequenceOfKey(
  element: Inspected,
  key: string,
  hasModifier: boolean,
): Consequence | undefined {
  const isTyping = element.inputKind === 'text' || element.inputKind === 'preset';
  if (key === 'Delete' && !isTyping) return 'delete';
  if (key === ' ') return consequenceOfClick(element);
  if (key !== 'Enter') return undefined;
  if (element.inputKind === 'none') {
    return consequenceOfClick(element) ?? (hasModifier ? 'submit' : undefined);
  }
  if (element.form) return ofSubmitting(element);
  // With no form, Enter is whatever the page makes it. In a message box that is "send".
  const isMessageBox = element.labels.some((label) =>
    /\b(message|chat|comment|reply)\b|消息|评论|回复/i.test(label),
  );
  if (isMessageBox) return 'send';
  return hasModifier ? 'submit' : undefined;
}

/** The same for dropping something on the element, such as a bin. */
export function consequenceOfDrop({ labels }: Inspected): Consequence | undefined {
  return consequenceOfWords(labels.filter(isCommand));
}

/** Narrower than the words of a label: in an address, "post", "merge" and "checkout" name pages. */
const URL_COMMANDS: [Consequence, RegExp][] = [
  ['signOut', /^(sign|log) ?(out|off)$|^(退出|登出|注销)/],
  ['delete', /^(delete|del|remove|destroy|purge|revoke|deactivate|unsubscribe|cancel)$|^删除/],
  ['pay', /^(pay|buy|purchase|transfer|withdraw|支付|转账)$/],
  ['send', /^((re)?send|发送)$/],
  ['publish', /^(publish|发布)$/],
  ['access', /^(approve|grant)$/],
];
const COMMAND_PARAMETER = /^_?(action|act|do|op|cmd|command|method|task|mode)$/i;
const DOCUMENT = /\.(html?|md|pdf|txt)$/i;
const MAX_URL_WORDS = 3;

/** The same for opening a URL, by the end of its path and by its parameters. */
export function consequenceOfUrl(
  address: string,
  { isPosted = false } = {},
): Consequence | undefined {
  const url = URL.parse(address);
  if (!url) return undefined;
  // A parameter's parser decodes what it can, and never throws.
  const path = new URLSearchParams(`path=${url.pathname.replaceAll('&', '/')}`).get('path') ?? '';
  const named = path.split('/').filter((part) => /\p{L}/u.test(part));
  // The start of a path names things, and a document is only read, unless it is posted to.
  const ending = DOCUMENT.test(path) ? [] : named.slice(-2);
  const parameters = [...url.searchParams].map(([name, value]) =>
    COMMAND_PARAMETER.test(name) ? value : name,
  );
  const commands = [...(isPosted ? named : ending), ...parameters].flatMap((part) => {
    const spaced = part.replace(/\.\w+$/, '').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
    const words = spaced.toLowerCase().match(/\p{L}+/gu) ?? [];
    return words.length > MAX_URL_WORDS ? [] : [...words, words.slice(-2).join(' ')];
  });
  return URL_COMMANDS.find(([, pattern]) => commands.some((word) => pattern.test(word)))?.[0];
}

/** Those that the autonomous mode does not waive. */
export function isAlwaysConfirmed(consequence: Consequence): boolean {
  return consequence === 'upload' || consequence === 'script';
}
