// Where nothing describes a tool, the names of its arguments say what they hold.
export const COMMAND_NAMES = ['command', 'cmd', 'script', 'command_line', 'commandLine'];
export const FOLDER_NAMES = ['cwd', 'workdir', 'working_directory', 'workingDirectory'];

export function looksLikeSql(name: string, text: string): boolean {
  return (
    name === 'sql' ||
    (/^(?:query|statement)$/.test(name) &&
      /^\s*(?:select|with|insert|update|delete|create|alter|drop|truncate|explain)\s/i.test(text))
  );
}
