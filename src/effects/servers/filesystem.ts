import type { KnownServer, KnownTool } from './description.js';

export const MOVE_FILE: KnownTool = {
  uses: 'source destination',
  more({ args, path, folder }) {
    path('read', args.source, {});
    path('delete', args.source, {}, { movesTo: folder(args.destination) });
    path('write', args.destination, { from: folder(args.source) });
  },
};

export const FILESYSTEM: KnownServer = {
  tools: {
    'read_file read_text_file read_media_file': { read: 'path', free: 'head tail' },
    read_multiple_files: { read: 'paths' },
    'list_directory list_directory_with_sizes directory_tree search_files get_file_info': {
      read: 'path',
      free: 'sortBy pattern excludePatterns',
    },
    list_allowed_directories: { read: true },
    write_file: { write: 'path', free: 'content' },
    // It answers with a diff, which shows the lines around each edit.
    edit_file: { read: 'path', write: 'path', free: 'edits dryRun' },
    create_directory: { write: 'path' },
    move_file: MOVE_FILE,
  },
};
