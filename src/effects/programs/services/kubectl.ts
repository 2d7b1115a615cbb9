import { anyWords, changesSystem, printsSecret, RUNS_CODE } from '../common.js';
import type { Program } from '../program.js';
import type { Use } from '../use.js';

const SCOPE = '-n --namespace --context --request-timeout';
/** A kubeconfig can name a program, and the others send the credentials elsewhere or hide what is read. */
const REDIRECTING =
  '--kubeconfig --kuberc -s --server --raw --filename -k --kustomize --profile --profile-output --cache-dir';

function looks(use: Use): void {
  use.add({ kind: 'read' });
  if (
    use
      .values('-o --output')
      .some(({ value }) => value === undefined || /^[\w-]+-file|^templatefile/.test(value))
  )
    use.doubt('give the format in the line');
}

/** Objects of these kinds hold no variables and no settings of a program. */
const PLAIN_KINDS =
  /^(?:no|nodes?|ns|namespaces?|svc|services?|ep|endpoints|ing|ingress(?:es)?|ev|events?|pvc?|persistentvolume(?:claim)?s?|hpa|sc|storageclass(?:es)?|crds?|netpol|networkpolic(?:y|ies)|(?:cluster)?role(?:binding)?s?)$/i;

function showsSettings(use: Use): boolean {
  const showsAll =
    use.name[1] === 'describe' ||
    use.values('-o --output').some(({ value }) => !/^(?:wide|name)$/.test(value ?? ''));
  const words = use.operands.map(({ value }) => value ?? '');
  const kinds = words
    .filter((word, at) => at === 0 || word.includes('/'))
    .flatMap((word) => word.replace(/\/.*/s, '').split(','));
  return showsAll && !kinds.every((kind) => PLAIN_KINDS.test(kind));
}

const LOOKING: Program = {
  flags:
    '-A -w --all-namespaces --watch --no-headers --show-labels --show-kind --ignore-not-found --client --recursive --containers --list',
  text: `${SCOPE} -l -L -o --selector --label-columns --output --field-selector --sort-by --for --timeout`,
  code: `${REDIRECTING} -f`,
  operands: 'text',
  more: looks,
};

function changes(use: Use): void {
  use.add({ kind: 'send', target: 'the cluster', prefix: undefined });
  use.other(use.args, false);
  if (/^(?:delete|drain|replace)$/.test(use.name[1] ?? '')) use.discard('objects in the cluster');
}

const group = (commands: Program['commands']): Program => ({
  text: SCOPE,
  code: REDIRECTING,
  commands,
  more: changes,
});

export const KUBECTL: Program = group({
  'get describe': {
    ...LOOKING,
    more(use) {
      looks(use);
      if (use.operands.some(({ value }) => value === undefined || /secret/i.test(value)))
        printsSecret(use, "the cluster's secrets");
      else if (showsSettings(use)) printsSecret(use, "a container's environment or settings");
    },
  },
  'top explain events version api-resources api-versions wait': LOOKING,
  'cluster-info': { ...LOOKING, operands: 'unknown' },
  logs: {
    ...LOOKING,
    flags: '-f -p --follow --previous --timestamps --prefix --all-containers',
    text: `${SCOPE} -c -l --container --selector --tail --since --since-time`,
    code: REDIRECTING,
  },
  rollout: group({ 'status history': LOOKING }),
  auth: group({ 'can-i whoami': LOOKING }),
  config: {
    commands: {
      'current-context get-contexts get-clusters': LOOKING,
      view: anyWords((use) => printsSecret(use, "the cluster's credentials")),
    },
    more: changesSystem,
  },
  'exec run debug attach': RUNS_CODE,
  'delete drain replace': anyWords(changes),
});
