/**
 * The intersect job in its four strategies, and the filter that drops most lines inside the scan.
 */
package dev.logsieve.intersect;
