/** File systems, listing, splits, codecs and lines. It knows nothing of JSON fields. */
package dev.logsieve.reader.files;
