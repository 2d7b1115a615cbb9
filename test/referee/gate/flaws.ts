// Models with one rule changed. A referee that agrees with one of these would miss that fault in the program.
import { type Grant, Model, type Payment, type Request, type Row } from './model.js';

export const FLAWS = {
  'a denial is not kept for the next call': class extends Model {
    deny(request: Request) {
      super.deny(request);
      request.status = 'closed';
    }
  },
  'an allowed call is not charged': class extends Model {
    run(row: Row, args: Payment, byPerson: boolean) {
      super.run(row, args, byPerson);
      if (byPerson && args.to === 'ann') this.used[row.door].sum -= args.amount;
    }
  },
  'a revoked grant still answers': class extends Model {
    revoke(_grant: Grant) {}
  },
};
