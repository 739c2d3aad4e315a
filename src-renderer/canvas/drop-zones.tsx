import { Code, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../ui/i18n';
import { useDrag } from './drag';

export function DropZones(): ReactNode {
  const name = useDrag(({ nodes }) => nodes[0]?.name);
  const target = useDrag((drag) => (drag.ruling?.change ? drag.target : null));
  return (
    <div className="drop-zones">
      <div data-drop="fold" data-target={target === 'fold'}>
        <strong className="row">
          <Download /> {t('Fold into a skill')}
        </strong>
        <small className="clip">
          {target === 'fold' ? t('Release to fold {{name}}', { name }) : t('Its procedure loads on demand')}
        </small>
      </div>
      <div data-drop="as-tool" data-target={target === 'as-tool'}>
        <strong className="row">
          <Code /> {t('Call as a tool')}
        </strong>
        <small className="clip">
          {target === 'as-tool' ? t('Release to call {{name}} as a tool', { name }) : t('It keeps its own context')}
        </small>
      </div>
    </div>
  );
}
