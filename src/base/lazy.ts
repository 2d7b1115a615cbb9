/** Makes the value when it is first asked for, so that a start does not pay for what the run never uses. */
export function lazy<Value extends object>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
