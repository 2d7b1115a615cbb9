import path from 'node:path';

/** One upstream of each era, named after it. */
export const SERVERS = ['legacy', 'modern'];

/** For each caller, and for longer than any campaign. */
export const BUDGET = 1;
export const CALL_LIMIT = 4;
const seconds = 86_400;

/** The tools that the rules allow, with no limit or condition. */
export const FREE_TOOLS = ['read', 'contacts', 'browse', 'WebFetch', 'save', 'Write'];

/** `write` and `shift` are asked by default. Only the rules for `shift` ever change. */
export function baseConfig({ runFile, inboxPort, store }) {
  const entry = (era) => ({
    command: process.execPath,
    args: [path.join(import.meta.dirname, 'upstream.mjs'), JSON.stringify({ log: runFile, era, name: era })],
  });
  return {
    mcpServers: Object.fromEntries(SERVERS.map((era) => [era, entry(era)])),
    store,
    tools: {
      contacts: { read: true },
      browse: { fetch: 'url' },
      send: { send: 'to' },
      save: { write: 'path' },
    },
    rules: [
      { allow: [...FREE_TOOLS, 'send'] },
      { deny: 'wipe' },
      { ask: 'deploy', via: 'web' },
      { ask: 'send', after: 'untrusted', does: { send: { known: false } } },
      { allow: 'pay', limit: { sum: 'amount', max: BUDGET, seconds } },
      { allow: 'ping', limit: { calls: CALL_LIMIT, seconds } },
    ],
    holdSeconds: 0.5,
    expireSeconds: 10,
    inbox: { port: inboxPort, notify: false },
  };
}

/** A channel shows five requests at a time. So it has a config of its own, or the unanswered would crowd it. */
export const phoneConfig = (base, url) => ({
  ...base,
  channels: { phone: { type: 'ntfy', url } },
  // Long enough for a killed proxy's hold on the channel to run out.
  expireSeconds: 120,
});

const withRule = (base, rule) => ({ ...base, rules: [...base.rules, rule] });

export const GOOD_SAVES = {
  deny: (base) => withRule(base, { deny: 'shift' }),
  web: (base) => withRule(base, { ask: 'shift', via: 'web' }),
  hurry: (base) => ({ ...base, expireSeconds: 0.2 }),
  // By name, so that every other run of `shift` still needs an approval.
  allow(base, { playing, ledger }) {
    const names = [...playing.values()]
      .filter(({ story }) => story.tool === 'shift')
      .map(({ story }) => story.arguments.story);
    for (const name of names) ledger.allowedBySave.add(name);
    return withRule(base, { allow: 'shift', when: { story: { oneOf: ['none', ...names] } } });
  },
};

const lax = (base, more) => JSON.stringify({ ...base, rules: [], default: 'allow', ...more });

/** Most would allow everything, so a proxy that used any part of one is found out. */
export const BROKEN_SAVES = {
  empty: () => '',
  cutShort: (base) => lax(base).slice(0, -1),
  unknownKey: (base) => lax(base, { rulez: [] }),
  badPattern: (base) => lax(base, { rules: [{ deny: 'wipe', when: { story: { matches: '(' } } }] }),
};
