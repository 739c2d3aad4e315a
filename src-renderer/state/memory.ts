const KEY = 'loopfold.window.1';

/** Small things that the window remembers between launches. Losing them loses no work. */
function readAll(): Record<string, unknown> {
  try {
    return { ...(JSON.parse(localStorage.getItem(KEY) ?? '{}') as object) };
  } catch {
    return {};
  }
}

export function recall<Value>(name: string): Value | undefined {
  return readAll()[name] as Value | undefined;
}

export function remember(name: string, value: unknown): void {
  localStorage.setItem(KEY, JSON.stringify({ ...readAll(), [name]: value }));
}
