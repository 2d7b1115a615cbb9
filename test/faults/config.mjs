import path from 'node:path';

/** One upstream of each era, named after it. */
export const SERVERS = ['legacy', 'modern'];

/** `write` and `shift` are asked by default. Only the rules for `shift` ever change. */
export function baseConfig({ runFile, inboxPort }) {
  const entry = (era) => ({
    command: process.execPath,
    args: [path.join(import.meta.dirname, 'upstream.mjs'), JSON.stringify({ log: runFile, era, name: era })],
  });
  return {
    mcpServers: Object.fromEntries(SERVERS.map((era) => [era, entry(era)])),
    rules: [{ allow: 'read' }, { deny: 'wipe' }, { ask: 'deploy', via: 'web' }],
    holdSeconds: 0.5,
    expireSeconds: 10,
    inbox: { port: inboxPort, notify: false },
  };
}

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
