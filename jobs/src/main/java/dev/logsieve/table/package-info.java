/** The commands that look after a table: status and maintain. */
package dev.logsieve.table;
