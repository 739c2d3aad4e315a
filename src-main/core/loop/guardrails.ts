import { namesTool } from '../evals/call-matching';
import { schemaFault } from '../json-schema';
import { shortToolName } from '../project/tool-names';
import { listNames } from '../text';
import type { Call } from './context';
import type { RunState } from './run-state';
import type { Guardrail } from './settings';

function isSame(first: unknown, second: unknown): boolean {
  const spell = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return first !== undefined && spell(first) === spell(second);
}

export function guardrailsFor(run: RunState, { name, input }: Call): Guardrail[] {
  return run.setup.settings.guardrails.filter(
    ({ tool, when }) => namesTool(tool, name) && (!when || schemaFault(when, input) === null),
  );
}

function faultOf(run: RunState, guardrail: Guardrail, { name, input, requestedBy }: Call): string | null {
  const { customer } = run.setup.scene;
  const { customers, customerArgument } = guardrail;
  const tool = shortToolName(name);
  if ((customers || customerArgument) && customer === undefined)
    return `${tool} needs a signed-in customer, and there is none. Ask the user to sign in.`;
  if (customers && !customers.includes(customer as string))
    return `The customer ${customer} may not use ${tool}. Tell the user so.`;
  if (customerArgument && !isSame(input[customerArgument], customer))
    return `${tool} may act only for the signed-in customer, so ${customerArgument} has to be ${customer}.`;
  const invalid = guardrail.input && schemaFault(guardrail.input, input);
  if (invalid) return `The input of ${tool} is not allowed: ${invalid}.`;
  // The model cannot have read the result of a call in the same batch.
  const missing = guardrail.after.find(
    ({ tool: needed, same }) =>
      !run.succeeded.some(
        (earlier) =>
          earlier.requestedBy !== requestedBy &&
          namesTool(needed, earlier.name) &&
          same.every((key) => isSame(earlier.input[key], input[key])),
      ),
  );
  if (!missing) return null;
  return `Call ${missing.tool}${missing.same.length > 0 ? ` with the same ${listNames(missing.same)}` : ''} first, and read its result before you call ${tool}.`;
}

/** Why a guardrail refuses the call, in words that the model can act on. */
export function guardrailRefusal(run: RunState, guardrails: readonly Guardrail[], call: Call): string | null {
  for (const guardrail of guardrails) {
    const fault = faultOf(run, guardrail, call);
    if (fault) return [fault, guardrail.advice ?? []].flat().join(' ');
  }
  return null;
}
