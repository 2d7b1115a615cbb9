export const MIB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 16 * MIB,
  callBytes: 128 * MIB,
  callFiles: 5000,
  totalBytes: 1024 * MIB,
  days: 7,
};
