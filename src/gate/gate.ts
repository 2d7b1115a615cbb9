import type { Check, Context } from '../approval/context.js';
import type { ApprovalStrategy } from '../approval/strategy.js';
import type { Call } from '../call/call.js';
import {
  type Approval,
  type Decision,
  denied,
  type Origin,
  type Refusal,
  THE_PROXY,
} from '../call/decision.js';
import type { DeferredDialog } from '../call/dialog.js';
import { messageOf } from '../errors.js';
import type { JsonObject } from '../json/values.js';

/** Leave to run one call once. Whoever holds it reports how the call ended. */
export interface Permit extends Approval {
  call: Call;
  /** What is to run. `arguments` is set too if an approver changed them. */
  runs: JsonObject;
}

/** Nothing is decided yet: the client shows this dialog, and calls again. */
export interface Deferred extends DeferredDialog {
  status: 'deferred';
}

export interface Result {
  outcome: 'ok' | 'error' | 'failed' | 'cancelled' | 'input_required';
  ms: number;
  /** False for a call that is known not to have reached its tool. */
  wasSent?: boolean;
  /** What the caller is about to be given, or the error. */
  value?: unknown;
}

/** A stage cannot let the call run. Its message is the reason that the caller is given. */
export class StageError extends Error {}

/** One concern that every call meets. All its steps are optional. */
export interface Stage extends Check {
  /** Runs before the permit is recorded, and may add to its origin. A throw refuses the call. */
  beforeRun?(permit: Permit): Promise<Origin | undefined>;
  afterRun?(permit: Permit, result: Result): Promise<void> | void;
  /** The call will not run, so whatever was taken for it is given back. */
  afterRefusal?(call: Call): Promise<void>;
}

interface Recorder {
  /** Resolves once the record is stored. */
  decided(call: Call, decision: Decision): Promise<void>;
  finished(call: Call, outcome: Result['outcome'], ms: number): void;
}

interface GateParts {
  strategy(): ApprovalStrategy;
  /** Without one, the strategy decides by its own rules alone. */
  readonly context?: Context & { stages: Stage[] };
  readonly recorder?: Recorder;
  onDecision?(call: Call, decision: Decision): void;
}

/** Every call passes here, through whichever door it came. The door runs the tool, or lets its client do so. */
export class Gate {
  constructor(private readonly parts: GateParts) {}

  get #stages(): Stage[] {
    return this.parts.context?.stages ?? [];
  }

  async decide(call: Call): Promise<Permit | Refusal | Deferred> {
    const { strategy, context } = this.parts;
    const decision = await strategy().approve(call, context);
    call.progress?.stop();
    if (decision.status === 'pending' && decision.origin?.dialog)
      return { status: 'deferred', ...decision.origin.dialog };
    const origin = { requestId: call.resumes, ...decision.origin };
    const outcome =
      decision.status === 'approved'
        ? await this.#permit(call, decision.arguments, origin)
        : await this.#refuse(call, { ...decision, origin });
    this.parts.onDecision?.(call, outcome);
    return outcome;
  }

  async report(permit: Permit, result: Result): Promise<void> {
    this.parts.recorder?.finished(permit.call, result.outcome, result.ms);
    // Each stage hears of it, whatever another makes of it.
    const hearing = this.#stages.map((stage) => stage.afterRun?.(permit, result));
    await Promise.all(hearing.filter(Boolean));
  }

  /** For a permit that its door has not used. */
  async abandon(call: Call): Promise<void> {
    this.parts.recorder?.finished(call, 'cancelled', 0);
    await this.#giveBack(call);
  }

  async #permit(call: Call, edited: JsonObject | undefined, origin: Origin): Promise<Permit | Refusal> {
    const permit: Permit = {
      status: 'approved',
      arguments: edited,
      origin,
      call,
      runs: edited ?? call.arguments,
    };
    try {
      for (const stage of this.#stages)
        if (stage.beforeRun) Object.assign(origin, await stage.beforeRun(permit));
      await this.parts.recorder?.decided(call, permit);
      return permit;
    } catch (error) {
      await this.#giveBack(call);
      const isOfStage = error instanceof StageError;
      const refusal = denied(
        isOfStage ? error.message : `The audit record could not be written (${messageOf(error)}).`,
        {
          by: THE_PROXY,
          requestId: origin.requestId,
          next: 'Tell the user, and try again once it is mended.',
        },
      );
      return isOfStage ? this.#refuse(call, refusal) : refusal;
    }
  }

  async #refuse(call: Call, refusal: Refusal): Promise<Refusal> {
    await this.parts.recorder?.decided(call, refusal).catch(() => {});
    await this.#giveBack(call);
    return refusal;
  }

  async #giveBack(call: Call): Promise<void> {
    await Promise.allSettled(this.#stages.map((stage) => stage.afterRefusal?.(call)));
  }
}
