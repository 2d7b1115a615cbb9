// What the gate should do, from the promises and the manual. It knows nothing of how the program does it.

export type Door = 'mcp' | 'hook';
export type Payment = { to: string; amount: number };
export type Call = { door: Door; args: Payment };
/** All that differs between one config and the next. `configOf()` in world.ts writes it out. */
export type Rules = Record<'max' | 'calls', number> & Record<Switch, boolean>;
type Switch = 'askBig' | 'allowDee' | 'denyEve' | 'holds' | 'reworded';
type Ask = 'default' | 'big' | 'label' | 'budget' | 'count' | 'change';
export type Grant = { door: Door; asks: Ask[]; only?: Payment };
/** A row of History. `args` are as they were sent. */
export type Row = { door: Door; args?: Payment; edit?: Payment; state: string };
export type Request = Row &
  Call & {
    /** `denied` lasts until a call has heard it. */
    status: 'open' | 'approved' | 'denied' | 'closed';
    by?: 'person' | 'rules' | Grant;
    /** Why it was last asked, and the version of the tool that its approver saw. */
    asks: Ask[];
    saw?: number;
    held?: boolean;
    toldPending?: boolean;
  };

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
export const shown = ({ args, edit }: Request) => edit ?? args;
export const rememberable = (asks: Ask[]) => asks.every((ask) => ask === 'default' || ask === 'big');
const covers = (grant: Grant, door: Door, args: Payment, asks: Ask[]) =>
  grant.door === door && same(grant.only ?? args, args) && asks.every((ask) => grant.asks.includes(ask));

export class Model {
  history: Row[] = [];
  requests: Request[] = [];
  grants: Grant[] = [];
  learned: Call[] = [];
  used = { mcp: { sum: 0, calls: 0 }, hook: { sum: 0, calls: 0 } };
  labelled = new Set<Door>();
  tool = { version: 1, accepted: 1 };
  /** What ran, and what the agent was told. */
  runs: Call[] = [];
  replies: string[] = [];

  constructor(public rules: Rules) {}

  denies = ({ to }: Payment) => this.rules.denyEve && to === 'eve';
  requestOf = ({ door, args }: Call) =>
    this.requests.find((one) => one.status !== 'closed' && same([one.door, one.args], [door, args]));
  having = (...statuses: Request['status'][]) =>
    this.requests.filter(({ status }) => statuses.includes(status));

  /** Every reason to ask. With none, the rules allow the call. */
  asks(door: Door, args: Payment): Ask[] {
    const { rules, used, tool } = this;
    const { to, amount } = args;
    const big = rules.askBig && amount > 100;
    const label = this.labelled.has(door) && amount === 80;
    const allowed =
      to === 'ann' ||
      to === 'cy' ||
      (to === 'dee' && rules.allowDee) ||
      this.learned.some((call) => same(call, { door, args }));
    const found = {
      default: !allowed && !big && !label,
      big,
      label,
      budget: to === 'ann' && used[door].sum + amount > rules.max,
      count: to === 'cy' && used[door].calls >= rules.calls,
      change: door === 'mcp' && tool.version !== tool.accepted,
    };
    return (Object.keys(found) as Ask[]).filter((ask) => found[ask]);
  }

  call({ door, args: sent }: Call) {
    if (this.denies(sent)) return this.refuse({ door, args: sent, state: 'refused' });
    const own = this.requestOf({ door, args: sent });
    if (own?.status === 'denied') return this.hear(own);
    // An edit that waits is nobody's call yet, whatever the rules would say of it.
    if (own?.status === 'open' && own.edit) return this.wait(own);
    const args = own ? shown(own) : sent;
    if (own && this.denies(args)) return this.hear(Object.assign(own, { state: 'refused' }));
    const asks = this.asks(door, args);
    const stands = own?.by === 'person' && (!asks.includes('change') || own.saw === this.tool.version);
    const grants = own ? this.grants.filter((grant) => grant === own.by) : this.grants;
    if (stands || asks.length === 0 || grants.some((grant) => covers(grant, door, args, asks)))
      return this.run(own ?? { door, args, state: '' }, args, stands);

    if (own?.status === 'approved') Object.assign(own, { status: 'closed', state: 'stopped' });
    const request: Request =
      own?.status === 'open'
        ? own
        : { door, args: sent, edit: own?.edit, asks, status: 'open', state: 'waiting' };
    if (request !== own) for (const list of [this.requests, this.history]) list.push(request);
    this.wait(request, own);
  }

  wait(request: Request, before: Request | undefined = request) {
    if (this.rules.holds || before?.held) request.held = true;
    else this.endHold(request);
  }

  run(row: Row, args: Payment, byPerson: boolean) {
    const { door } = row;
    if (args.to === 'ann') this.used[door].sum += args.amount;
    if (args.to === 'cy' && !byPerson) this.used[door].calls++;
    if (!this.history.includes(row)) this.history.push(row);
    // Nobody reports the end of a hook's call here.
    Object.assign(row, { status: 'closed', state: door === 'hook' ? 'running' : 'ran' });
    this.runs.push({ door, args });
    this.replies.push('ran');
  }

  refuse(row: Row) {
    this.history.push(row);
    this.replies.push('denied');
  }

  hear(request: Request) {
    request.status = 'closed';
    this.replies.push('denied');
  }

  endHold(request: Request) {
    Object.assign(request, { held: false, toldPending: true });
    this.replies.push('pending');
  }

  resume(request: Request) {
    if (request.status === 'closed' || request.status === 'denied') this.hear(request);
    else this.call(request);
  }

  read(door: Door) {
    this.labelled.add(door);
    this.history.push({ door, state: door === 'hook' ? 'running' : 'ran' });
    this.replies.push('ran');
  }

  approve(request: Request, by: Request['by']) {
    Object.assign(request, { status: 'approved', state: 'approved', by, saw: this.tool.version });
  }

  allow(request: Request, edit = shown(request)) {
    request.edit = same(edit, request.args) ? undefined : edit;
    this.approve(request, 'person');
  }

  deny(request: Request) {
    Object.assign(request, { status: 'denied', state: request.toldPending ? 'deniedLate' : 'denied' });
  }

  withdraw(request: Request) {
    Object.assign(request, { status: 'open', state: 'waiting', by: undefined });
  }

  grant(request: Request, scope: 'call' | 'tool') {
    const wanted = {
      door: request.door,
      asks: request.asks,
      only: scope === 'call' ? shown(request) : undefined,
    };
    const grant = this.grants.find((one) => same(one, wanted)) ?? wanted;
    if (grant === wanted) this.grants.push(grant);
    this.allow(request);
    for (const other of this.having('open'))
      if (covers(grant, other.door, shown(other), other.asks)) this.approve(other, grant);
  }

  revoke(grant: Grant) {
    this.grants = this.grants.filter((one) => one !== grant);
    for (const request of this.having('approved')) if (request.by === grant) this.withdraw(request);
  }

  /** The running program has read a saved config. */
  reload() {
    for (const request of this.having('open', 'approved')) {
      if (this.denies(shown(request))) {
        // The next call is judged by the rules of its own time, unless that would drop an edit.
        Object.assign(request, { status: request.edit ? 'denied' : 'closed', state: 'refused' });
      } else if (request.status === 'open' && rememberable(request.asks)) this.approveIfAllowed(request);
    }
  }

  accept() {
    this.tool.accepted = this.tool.version;
    for (const request of this.having('open')) if (request.door === 'mcp') this.approveIfAllowed(request);
  }

  approveIfAllowed(request: Request) {
    if (!request.edit && !this.denies(request.args) && this.asks(request.door, request.args).length === 0)
      this.approve(request, 'rules');
  }

  /** After each step a held call takes its answer, and the cards follow the facts. */
  settle() {
    for (const request of this.requests.filter(({ held, status }) => held && status !== 'open')) {
      this.resume(request);
      request.held = false;
    }
    for (const request of this.having('open')) {
      const asks = this.asks(request.door, shown(request));
      // A card that the rules would now allow or deny keeps what it was asked for.
      if (asks.length > 0 && !this.denies(shown(request))) request.asks = asks;
    }
  }
}
