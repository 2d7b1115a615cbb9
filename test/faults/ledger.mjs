/** What makes two calls the same to an upstream. */
export const signatureOf = ({ server, tool, arguments: args }) =>
  `${server}/${tool} ${JSON.stringify(args, Object.keys(args ?? {}).sort())}`;

export class Tally extends Map {
  static of(keys) {
    const tally = new Tally();
    for (const key of keys) tally.add(key);
    return tally;
  }

  add(key, amount = 1) {
    this.set(key, this.count(key) + amount);
  }

  count(key) {
    return this.get(key) ?? 0;
  }
}

/** The campaign's own account of what it did and was told. Nothing in it comes from the proxy's record. */
export class Ledger {
  outcomes = new Tally();
  answers = new Tally();
  faults = new Tally();
  scenes = new Tally();
  /** Hook processes, by their event. */
  hooks = new Tally();
  /** What the scenes were seen to bring about. */
  feats = new Tally();
  /** By story: calls whose client got the tool's result, and those that were not told "Nothing ran". */
  toldRan = new Tally();
  mayHaveRun = new Tally();
  /** Stories that a saved rule has allowed at some time. */
  allowedBySave = new Set();
  /** Sends to an unknown address that began after their conversation had an untrusted result. */
  mustBeAsked = new Set();
  violations = [];
  #approvals = new Map();

  /** Approvals of one request count as one. A dialog does not name its request, so each counts by itself. */
  approve(call, requestId = Symbol()) {
    const signature = signatureOf(call);
    this.#approvals.set(signature, (this.#approvals.get(signature) ?? new Set()).add(requestId));
  }

  approvalsOf(signature) {
    return this.#approvals.get(signature)?.size ?? 0;
  }

  violate(check, detail) {
    this.violations.push({ check, detail });
  }
}
