// Reads and checks a recorded history, in a worker. Only the verdicts go back to the page.

// The browser's DecompressionStream refuses a file of several members, such as `cat a.gz b.gz` or bgzip makes.
import { Inflate } from 'pako';
import { formatOf, isBlank, isGzip, type Lab, mostBytes, type Pieces, type RecordedFormat } from 'serialab';

export interface FileSettings {
  /** Absent if the file's name and beginning are to say. */
  format?: RecordedFormat;
  /** Absent if the format is to say. */
  sessions?: boolean;
  /** As it is typed. Blank if the format is to say. */
  initial?: string;
  budget?: number;
}

type OnProgress = (done: number) => void;

/** Throws a RangeError once there are too many bytes. */
function gunzip(packed: Uint8Array, onProgress: OnProgress): Uint8Array {
  const inflater = new Inflate({ chunkSize: 2 ** 20 });
  const keep = inflater.onData.bind(inflater);
  let size = 0;
  inflater.onStart = (stream) => {
    inflater.onData = (chunk) => {
      size += chunk.length;
      if (size > mostBytes) throw new RangeError();
      keep(chunk);
      onProgress(stream.next_in / packed.length);
    };
  };
  // All at once: if a member ended with a piece, pako would take that for the end of the file.
  if (!inflater.push(packed, true)) throw new Error(inflater.msg);
  return inflater.result;
}

/** Only a worker has this, and the page's types are those of a window. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

function bytesOf(blob: Blob): Uint8Array {
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch {
    throw new Error('The file could not be read.');
  }
}

/** Each read of a file is a message to another process, so it takes many of the core's pieces at once. */
function piecesOf(file: Blob, onProgress: OnProgress): Pieces {
  let [held, begin, reached]: [Uint8Array, number, number] = [new Uint8Array(), 0, 0];
  return {
    length: file.size,
    read(into, offset) {
      if (offset < begin || offset + into.length > begin + held.length)
        [held, begin] = [bytesOf(file.slice(offset, offset + Math.max(into.length, 2 ** 22))), offset];
      into.set(held.subarray(offset - begin, offset - begin + into.length));
      if (begin + held.length <= reached) return;
      reached = begin + held.length;
      onProgress(reached / file.size);
    },
  };
}

/** What is unpacked cannot be read twice, and so is kept. */
function contentOf(file: File, onProgress: OnProgress): { content: Pieces | Uint8Array; beginning: Uint8Array } {
  const tooLong = new Error('The history has more than 1,000 MB, which is the limit.');
  if (file.size > mostBytes) throw tooLong;
  const beginning = bytesOf(file.slice(0, 256));
  if (!isGzip(beginning)) return { content: piecesOf(file, onProgress), beginning };
  const packed = bytesOf(file);
  try {
    const content = gunzip(packed, onProgress);
    onProgress(1);
    return { content, beginning: content };
  } catch (error) {
    throw error instanceof RangeError ? tooLong : new Error('The compressed file is damaged or cut short.');
  }
}

/** Rejects with a message for the user. */
export async function checkFile(lab: Lab, file: File, settings: FileSettings, onRead: OnProgress, onCheck: OnProgress) {
  const { content, beginning } = contentOf(file, onRead);
  if (isBlank(beginning)) throw new Error('The file is empty.');
  const format = settings.format ?? formatOf(file.name, beginning);
  if (format === 'schedule') throw new Error('Neither its name nor its first line says what it is. Choose its format.');
  return lab.check(content, {
    ...settings,
    format,
    initial: settings.initial?.trim() || undefined,
    orders: false,
    onProgress: (done) => void onCheck(done),
  });
}
