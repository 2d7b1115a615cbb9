import { unescape as decoded } from 'node:querystring';
import type { KnownTool } from './description.js';

/** `resources/read`. Under a scheme of the server's own, the rest of the URI may still name a file. */
export const RESOURCE: KnownTool = {
  uses: 'uri',
  more({ args, path, add }) {
    const uri = String(args.uri);
    if (/^\s*file:/i.test(uri)) return path('read', uri);
    const rest = decoded(uri.replace(/^[^/]*:\/*|[?#].*$/gs, ''));
    add({ kind: 'read', what: uri.slice(0, 200), mentions: [`/${rest}`] });
  },
};
