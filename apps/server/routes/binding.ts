/** How a route reaches one of the control plane's features, which check roles themselves. */
import { implement } from '@orpc/server';
import * as features from '@steward/control';
import { contract } from '@steward/protocol';

export type RequestContext = {
  control: features.Control;
  caller: features.Caller | null;
  /** Where the request came from, for `limitAttempts`. */
  address: string;
  serverUrl: string;
};

export const anyone = implement(contract).$context<RequestContext>();
export const signedIn = anyone.use(async ({ context: { control, caller }, path, next }, input) => {
  await features.confineDemo(control, path.join('.'), input);
  if (caller) return next({ context: { caller } });
  throw new features.Refusal(
    'UNAUTHORIZED',
    'You are not signed in, or your token is not valid. Sign in and try again.',
  );
});

type Call<Input> = { context: RequestContext & { caller: features.Caller }; input: Input };
type Feature<Input, Output> = (control: features.Control, caller: features.Caller, input: Input) => Promise<Output>;
export type Handler<Input, Output> = (call: Call<Input>) => Promise<Output>;

export const returning =
  <Input, Output>(feature: Feature<Input, Output>): Handler<Input, Output> =>
  ({ context, input }) =>
    feature(context.control, context.caller, input);

export const confirming =
  <Input>(feature: Feature<Input, void>): Handler<Input, { ok: true }> =>
  async (call) => {
    await returning(feature)(call);
    return { ok: true };
  };
