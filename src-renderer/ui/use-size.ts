import { useCallback, useState, type RefCallback } from 'react';

/** The size of the element that takes the returned ref, once it is known. */
export function useSize(): [RefCallback<HTMLElement>, { width: number; height: number } | undefined] {
  const [size, setSize] = useState<{ width: number; height: number }>();
  const ref = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}
