const KEY_KINDS =
  'api|access|private|secret|signing|encryption|account|auth|master|license|subscription|role|session';
const STRONG = `pass(?:word|wd|phrase|code)s?|pwd|secrets?|token|credentials?|authorization|cookies?|basic[_-]?auth|(?:${KEY_KINDS})[_ -]?key|(?:api|access|secret)[_-]?(?:keys|tokens)`;
/** These are also the ends of ordinary words (`bypass`, `compat`), so they count only as words of their own. */
const SHORT = 'auth|pass|pw|pat|dsn';
const SUFFIX = String.raw`(?:[_-]?(?:value|hash|base|base64|b64|data|string|confirmation|\d{1,4}))?`;

/** The word ends the name, so `maxTokens` and `token_count` are not secrets. */
const ENDING = new RegExp(`(?:${STRONG}|^tokens|(?:^|[_.-]|pg|ssh|db|store)(?:${SHORT}))${SUFFIX}$`, 'i');
const CAMEL_ENDING = /[a-z](?:Pass|Pw|Pat|Dsn)$/;
/** Tokens that mark a place or a piece of text, and open nothing. */
const NO_SECRET =
  /(?:page|paging|pagination|next|prev|previous|continuation|continue|cursor|scroll|sync|delta|resume|starting|progress|cancel|cancellation|idempotency|(?:^|[_.-])(?:max|per|stop|start|end|[be]os|pad|unk))[_-]?token$|(?:^|[_.-])no[_-]?(?:pass|auth)|^oldpwd$/i;

/** Where a secret's name may end in a text. `isSecretKey` has the last word. */
export const NAME_END = new RegExp(`(?:${STRONG}|${SHORT})${SUFFIX}(?![\\w-])`, 'gi');

export function isSecretKey(key: string): boolean {
  return (ENDING.test(key) || CAMEL_ENDING.test(key)) && !NO_SECRET.test(key);
}
