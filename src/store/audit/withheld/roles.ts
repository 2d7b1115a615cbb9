// What an argument holds, as far as its name says.

export const LINES = ['command', 'cmd', 'command_line', 'commandLine'];
export const HOLDS_CODE = /^(?:script|code|input|chars)$/i;
export const HOLDS_TEXT =
  /^(?:contents?|text|data|body|values?|(?:new|old|file)_?(?:text|str|string|source))$/i;
export const NAMES_FILE = /(?:path|file|file_?name)s?$/i;
/** It says where or how, and not what. */
export const SAYS_WHERE =
  /(?:path|file|file_?name|dir|directory|folder|bucket|repo|repository)s?$|^(?:cwd|source|src|destination|dest|dst|target|ur[il]|endpoint|host|to|cc|bcc|recipients?|channel|owner|branch|action|operation|method|encoding|shell|(?:\w+_)?mode)$/i;
