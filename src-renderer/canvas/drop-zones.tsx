import { Code, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDrag } from './drag';

export function DropZones(): ReactNode {
  const name = useDrag((drag) => drag.node?.name);
  const target = useDrag((drag) => drag.target);
  return (
    <div className="drop-zones">
      <div data-drop="fold" data-target={target === 'fold'}>
        <strong className="row">
          <Download /> Fold into a skill
        </strong>
        <small>{target === 'fold' ? `Release to fold ${name}` : 'Its procedure loads on demand'}</small>
      </div>
      <div data-drop="as-tool" data-target={target === 'as-tool'}>
        <strong className="row">
          <Code /> Call as a tool
        </strong>
        <small>{target === 'as-tool' ? `Release to call ${name} as a tool` : 'It keeps its own context'}</small>
      </div>
    </div>
  );
}
