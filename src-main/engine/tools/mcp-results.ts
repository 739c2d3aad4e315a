import type Anthropic from '@anthropic-ai/sdk';
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { ToolOutput } from '../../core/loop/host';
import { MEBIBYTE } from '../workspace/read-text';

type MediaType = Anthropic.Base64ImageSource['media_type'];

/** How each format that the API takes begins in base64. Servers often declare another type than they send. */
const SIGNATURES: [string, MediaType][] = [
  ['iVBORw0KGgo', 'image/png'],
  ['/9j/', 'image/jpeg'],
  ['R0lGOD', 'image/gif'],
  ['UklGR', 'image/webp'],
];
const LARGEST_IMAGE = 5 * MEBIBYTE;

export function outputOf({ content, structuredContent, isError }: CallToolResult): ToolOutput {
  const blocks: Anthropic.ImageBlockParam[] = [];
  const describeData = (data: string, declared = 'binary'): string => {
    const type = declared.startsWith('image/') ? SIGNATURES.find(([start]) => data.startsWith(start))?.[1] : undefined;
    if (!type || data.length > LARGEST_IMAGE)
      return `[${declared} content, left out: the API does not take its ${type ? 'size' : 'format'}]`;
    blocks.push({ type: 'image', source: { type: 'base64', media_type: type, data } });
    return `[${type} image]`;
  };
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
    if (block.type !== 'resource') return describeData(block.data, block.mimeType);
    return 'text' in block.resource ? block.resource.text : describeData(block.resource.blob, block.resource.mimeType);
  });
  const structured = structuredContent === undefined ? null : JSON.stringify(structuredContent);
  // Most servers repeat a structured result as text, however they space it.
  const isRepeated = parts.some((part) => part.replace(/\s/g, '') === structured?.replace(/\s/g, ''));
  const text = [...parts, ...(structured === null || isRepeated ? [] : [structured])].join('\n');
  return { text, isError: isError === true, ...(blocks.length > 0 && { blocks }) };
}
