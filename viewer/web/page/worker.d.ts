// Only workers have it, and their types cannot be loaded beside the page's.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
