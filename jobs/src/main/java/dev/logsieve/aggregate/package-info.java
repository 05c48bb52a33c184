/** The aggregate job in its four strategies, with pre-aggregation in each partition. */
package dev.logsieve.aggregate;
