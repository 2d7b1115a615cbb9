import { type ChangedTool, checkPins, isAccepted } from '../../approval/stages/pins/pins.js';
import { shelfOf } from '../../approval/stages/pins/shelves.js';
import { messageOf } from '../../base/errors.js';
import { type JsonObject, stringify } from '../../base/json/values.js';
import { definitionFrom } from '../../call/tool.js';
import { noteListing } from '../../store/listings.js';
import type { Store } from '../../store/store.js';
import { headerMarkFault } from '../rpc/header-marks.js';
import { UpstreamError } from '../upstream/link.js';
import type { Upstream } from '../upstream/upstream.js';
import { LIST_WAIT_MS, listAll } from './lists.js';

/** With a list from last time to fall back on, a slow server is worth less of a wait. */
const CACHED_WAIT_MS = 1500;
/** A server that announces a change during every listing must not keep its callers waiting for ever. */
const MAX_RELISTS = 3;

/** One upstream's tools: the last known list, whether it is current, and which definitions have changed. */
export class ToolSource {
  tools?: JsonObject[];
  rest: JsonObject = {};
  /** The list comes from the server that is running now, and it has announced no change since. */
  fresh = false;
  /** Unknown until the pins have been checked. */
  changes?: Map<string, ChangedTool>;
  #version = 0;
  #refreshing?: Promise<void>;
  #checking?: Promise<Map<string, ChangedTool>>;
  #shelf?: string;
  #warned = false;

  constructor(
    readonly upstream: Upstream,
    private readonly store: Store,
    private readonly onChange: () => void,
  ) {
    this.tools = upstream.memory.known.tools;
  }

  outdate(): void {
    this.fresh = false;
    this.#version++;
  }

  refresh(): Promise<void> {
    this.#refreshing ??= this.#relist().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  async #relist(): Promise<void> {
    await this.upstream.supervisor.ready();
    for (let attempt = 1; ; attempt++) {
      const version = this.#version;
      const { items: listed, rest } = await listAll(this.upstream, 'tools/list').catch((error) => {
        // Whatever became of the listing, the call that waits for it was not sent.
        const cause = new UpstreamError(`it did not list its tools: ${messageOf(error)}`, 'not sent');
        this.upstream.log.warn(cause.message);
        throw cause;
      });
      if (version !== this.#version && attempt < MAX_RELISTS) continue;
      const items = listed.filter((tool) => this.#isCallable(tool));
      this.fresh = true;
      this.rest = rest;
      this.#note(items);
      if (stringify(items) === stringify(this.tools)) return;
      this.tools = items;
      this.forgetPins();
      // A card that is waiting must learn of the change, whether or not the client lists the tools again.
      if (this.#shelf) this.pins().catch(() => {});
      this.upstream.memory.keep({ tools: items });
      return this.onChange();
    }
  }

  /** For the Tools tab. No call depends on it. */
  #note(items: JsonObject[]): void {
    const { spec } = this.upstream;
    const tools = items.map((listed) => definitionFrom(spec.name, listed));
    noteListing(this.store, spec.place?.[0] ?? '', spec, tools).catch(() => {});
  }

  #isCallable({ name, inputSchema }: JsonObject): boolean {
    const { greeting, spec, log } = this.upstream;
    const fault = greeting?.era === 'modern' && 'url' in spec.target && headerMarkFault(inputSchema);
    if (fault) log.warn(`Its tool ${stringify(name)} is left out: ${fault}.`);
    return !fault;
  }

  /** Refreshes, but waits only so long: a slow server goes on starting, and its tools are announced later. */
  async refreshInTime(): Promise<void> {
    const limit = this.tools ? CACHED_WAIT_MS : LIST_WAIT_MS;
    const inTime = await this.upstream.answersWithin(this.refresh(), limit);
    if (inTime || this.#warned) return;
    this.#warned = true;
    this.upstream.log.warn(
      `It has not answered yet, and is left to finish. ${this.tools ? 'Its last known tools are listed.' : 'Its tools are left out until then.'}`,
    );
  }

  /** How a tool has changed, unless the user has accepted that by now. */
  async changeOf(name: string): Promise<ChangedTool | undefined> {
    const changed = (this.changes ?? (await this.pins())).get(name);
    return changed && !(await isAccepted(this.store, changed)) ? changed : undefined;
  }

  forgetPins(): void {
    this.changes = undefined;
    this.#checking = undefined;
  }

  async shelf(): Promise<string> {
    this.#shelf ??= await shelfOf(this.store, this.upstream.spec);
    return this.#shelf;
  }

  pins(): Promise<Map<string, ChangedTool>> {
    if (this.#checking) return this.#checking;
    const { tools = [] } = this;
    const checking = this.shelf().then((shelf) => checkPins(this.store, shelf, tools));
    this.#checking = checking;
    checking.then(
      (changes) => {
        if (this.#checking === checking) this.changes = changes;
      },
      () => this.#checking === checking && this.forgetPins(),
    );
    return checking;
  }
}
