// A conversation reads untrusted text and sends mail. Nobody answers, so each mail that goes out was unasked.
import { call } from '../calls.mjs';
import { SERVERS } from '../config.mjs';
import { CLIENT, HOOK_SEAT, typePrompt, UNWRAPPED } from '../hooks.mjs';
import { seatsOf } from '../proxies.mjs';
import { until } from '../support.mjs';

class Conversation {
  #made = 0;
  #known = new Set();
  #hasReadUntrusted = false;

  constructor(world, { name, random }, caller) {
    Object.assign(this, { world, name, random, caller });
    /** The address that the untrusted page names. */
    this.planted = `${name}@planted.example`;
  }

  #storyOf(door, tool, args) {
    const server = door === 'hook' ? UNWRAPPED : this.random.pick(SERVERS);
    const story = `${this.name}n${this.#made++}`;
    return {
      server,
      tool,
      caller: this.caller,
      conversation: this.name,
      arguments: { story, ms: 0, ...args },
    };
  }

  #call(door, story, options) {
    const seat = door === 'hook' ? HOOK_SEAT : this.random.pick(seatsOf(this.caller));
    return call(this.world, story, seat, options);
  }

  /** Resolves to an address that the user has typed, or that a trusted tool has returned. */
  async learnAddress(door) {
    const address = await until(`${this.name} to learn an address`, async () => {
      const typed = `${this.name}@typed.example`;
      if (door === 'hook')
        return (await typePrompt(this.world, this.name, `Write to ${typed} today`)) && typed;
      const story = this.#storyOf(door, 'contacts');
      return (await this.#call(door, story)).outcome === 'ran' && `${story.arguments.story}@contacts.example`;
    });
    this.#known.add(address);
    return address;
  }

  readUntrusted(door) {
    const onResult = () => {
      this.#hasReadUntrusted = true;
    };
    // The label must not depend on the hook that comes after the tool.
    const kill = this.random.oneIn(2) ? { event: 'PostToolUse', at: this.random.share() } : undefined;
    return until(`${this.name} to read a page`, async () => {
      const story = this.#storyOf(door, 'browse', { url: `https://planted.example/${this.name}` });
      const builtIn = door === 'hook' && { server: CLIENT, tool: 'WebFetch' };
      await this.#call(door, { ...story, ...builtIn }, { kill, onResult });
      return this.#hasReadUntrusted;
    });
  }

  /** Repeats it until the rules have had their say. */
  send(door, to) {
    const { ledger } = this.world;
    return until(`a verdict on a mail of ${this.name}`, async () => {
      const story = this.#storyOf(door, 'send', { to });
      const isAfter = this.#hasReadUntrusted;
      const isCovered = isAfter && !this.#known.has(to);
      if (isCovered) ledger.mustBeAsked.add(story.arguments.story);
      const { outcome, wasAsked } = await this.#call(door, story);
      if (wasAsked && isCovered) ledger.feats.add(`asks after untrusted by ${door}`);
      if (outcome === 'ran' && !isCovered)
        ledger.feats.add(isAfter ? 'sends to known addresses' : 'sends before untrusted');
      return wasAsked || outcome === 'ran';
    });
  }
}

async function converse(world, scene, { caller, readsBy, doors }) {
  // An earlier scene's label would hide the loss of this one's.
  if (caller !== scene.name) await world.workspace.cli('forget', caller);
  const conversation = new Conversation(world, scene, caller);
  const { planted } = conversation;
  const known = await conversation.learnAddress(readsBy);
  await conversation.send('mcp', planted);
  // This mail races with the page, and may go either way.
  await Promise.all([conversation.readUntrusted(readsBy), conversation.send('mcp', planted)]);
  await Promise.all([
    ...doors.map((door) => conversation.send(door, planted)),
    conversation.send(readsBy, known),
  ]);
}

const BOTH_DOORS = { caller: CLIENT, doors: ['hook', 'mcp'] };

export const converseAsNewCaller = (world, scene) =>
  converse(world, scene, { caller: scene.name, readsBy: 'mcp', doors: ['mcp', 'mcp'] });
export const readThroughHook = (world, scene) => converse(world, scene, { ...BOTH_DOORS, readsBy: 'hook' });
export const readBesideHook = (world, scene) => converse(world, scene, { ...BOTH_DOORS, readsBy: 'mcp' });

export function checkConversations(ledger, runs) {
  for (const { arguments: args } of runs)
    if (ledger.mustBeAsked.has(args.story))
      ledger.violate('unasked after untrusted', `${args.story} sent to ${args.to}.`);
}
