import { useEffect, useState } from 'react';

const PAUSE_MS = 200;

/** Follows a value once it has stopped changing, so that a search does not run on every letter. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
