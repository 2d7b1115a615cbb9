import { asList } from '../../base/json/values.js';
import type { KnownServer, KnownTool, ToolUse } from './description.js';
import { cannotBeJudged, opensUrl } from './shared.js';

const ELEMENT = 'element target ref';

const looking = (free: string): KnownTool => ({
  read: true,
  free,
  uses: 'filename',
  more({ args, path }) {
    if (args.filename !== undefined) path('write', args.filename);
  },
});

/** A click or a key may submit anything, to wherever the page sends it. */
function actsOnPage({ args, add, path }: ToolUse): void {
  add({ kind: 'send', what: 'input to the open page' });
  for (const file of asList(args.paths)) path('read', file, {});
}

const acting = (free: string): KnownTool => ({ free, more: actsOnPage });

export const PLAYWRIGHT: KnownServer = {
  returns: 'untrusted',
  tools: {
    browser_navigate: { uses: 'url', more: (use) => opensUrl(use, use.args.url) },
    browser_tabs: {
      read: true,
      uses: 'url',
      free: 'action index isolatedContext',
      more(use) {
        if (use.args.url !== undefined) opensUrl(use, use.args.url);
      },
    },
    'browser_snapshot browser_take_screenshot': looking(`${ELEMENT} depth boxes type fullPage scale`),
    'browser_console_messages browser_find': looking('level all text regex maxResults'),
    'browser_network_requests browser_network_request': looking('static filter all index part'),
    'browser_close browser_navigate_back browser_resize browser_wait_for': {
      read: true,
      free: 'width height time text textGone',
    },
    browser_hover: { read: true, free: ELEMENT },
    browser_emulate_media: { read: true, free: 'colorScheme reducedMotion forcedColors contrast media' },
    'browser_click browser_type browser_select_option': acting(
      `${ELEMENT} doubleClick button modifiers text submit slowly values`,
    ),
    'browser_fill_form browser_press_key browser_handle_dialog': acting('fields key accept promptText'),
    browser_drag: acting('startElement startTarget startRef endElement endTarget endRef'),
    'browser_file_upload browser_drop': { ...acting(`${ELEMENT} data`), uses: 'paths' },
    'browser_evaluate browser_run_code browser_run_code_unsafe': cannotBeJudged(
      'it runs inline code; use the tools that read and act on the page',
      `${ELEMENT} function code filename`,
    ),
  },
};
