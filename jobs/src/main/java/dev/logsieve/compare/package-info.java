/** Runs one job in several ways, checks that they agree, and times them. */
package dev.logsieve.compare;
